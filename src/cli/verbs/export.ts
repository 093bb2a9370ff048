import { writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { absolute } from '../data-dir.ts';
import { findTarget, sessionVerb } from '../naming.ts';
import { wantsJson, write } from '../output.ts';
import { spelledOut } from '../plain.ts';

export function register(program: Command): void {
  sessionVerb(program, 'export', 'print a session as Markdown, or with --json as JSON')
    .option('-o, --output <file>', 'write it to a file instead')
    .action(async (name: string, { output }: { output?: string }, command: Command) => {
      const { api, sessionId } = await findTarget(command, name);
      const format = wantsJson(command) || output?.endsWith('.json') ? 'json' : 'markdown';
      const { text } = await api.exportSession({ sessionId, format });
      if (output) writeFileSync(absolute(output), text);
      else write(format === 'json' ? spelledOut(text) : text);
    });
}
