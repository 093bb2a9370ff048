import * as z from 'zod';
import { HoldfastError } from '../../protocol/errors.ts';
import type { Rewind } from '../../protocol/workspace.ts';
import type { Control } from './control.ts';
import type { ClaudeLink } from './memory.ts';

const rewound = z.object({
  canRewind: z.boolean(),
  error: z.string().optional(),
  filesChanged: z.array(z.string()).default([]),
  insertions: z.number().default(0),
  deletions: z.number().default(0),
  skippedLinks: z.number().default(0),
});

export async function rewindFiles(
  link: ClaudeLink,
  control: Control,
  anchor: string,
  preview: boolean,
): Promise<Rewind> {
  const rewind = async (dry_run: boolean) => {
    const answer = rewound.parse(await control.call({ subtype: 'rewind_files', user_message_id: anchor, dry_run }));
    if (answer.canRewind) return answer;
    throw new HoldfastError('conflict', answer.error ?? 'Claude Code cannot rewind to that turn.');
  };
  // Only a dry run names the files, and only a real one says how many it passed over.
  const { filesChanged: files, insertions: additions, deletions } = await rewind(true);
  const skipped = preview ? 0 : (await rewind(false)).skippedLinks;
  if (skipped > 0) {
    const text = `Claude Code left ${skipped} of the files as they were, because of a link or a failed backup.`;
    link.step(() => link.emit({ type: 'notice', kind: 'warning', text }));
  }
  return { files, additions, deletions };
}
