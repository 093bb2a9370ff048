import * as z from 'zod';
import { HoldfastError, messageOf } from '../../protocol/errors.ts';
import type { LaunchContext } from '../adapter.ts';
import type { Codex } from './memory.ts';
import type { Config } from './settings.ts';

export const threadIdIn = (result: unknown): string =>
  z.object({ thread: z.object({ id: z.string() }) }).parse(result).thread.id;

/** Resumes the session's conversation, or starts one, and makes it the main thread. */
export async function openThread(
  codex: Codex,
  { settings, conversation }: LaunchContext,
  config: Config,
  model?: string,
): Promise<void> {
  const { link, rpc } = codex;
  const { cwd, systemPrompt, mcpServers = {} } = settings;
  const options = {
    cwd,
    model,
    developerInstructions: systemPrompt && [config.developer_instructions, systemPrompt].filter(Boolean).join('\n\n'),
    config: { mcp_servers: mcpServers },
  };
  const adopt = (threadId: string) =>
    link.step(() => {
      link.memory.mainThread = threadId;
    });

  // What Codex says while it resumes must already count as the main agent's.
  if (conversation) adopt(conversation);
  if (conversation && (await resume(codex, conversation, options))) await restateSystemPrompt(codex, systemPrompt);
  else adopt(threadIdIn(await rpc.call('thread/start', options)));
  link.step(() => {
    link.memory.systemPrompt = systemPrompt;
  });
}

async function resume({ link, rpc }: Codex, threadId: string, options: object): Promise<boolean> {
  try {
    await rpc.call('thread/resume', { ...options, threadId, excludeTurns: true });
    return true;
  } catch (error) {
    if (messageOf(error).includes('active writer')) {
      throw new HoldfastError('conflict', 'This conversation is open in another Codex. Exit that one first.');
    }
    if (!messageOf(error).includes('no rollout found')) throw error;
    const text = 'Codex no longer has this conversation, so it starts afresh.';
    link.step(() => link.emit({ type: 'notice', kind: 'warning', text }));
    return false;
  }
}

/** A resumed thread keeps the instructions that it began with. */
async function restateSystemPrompt({ link, rpc }: Codex, systemPrompt: string | undefined): Promise<void> {
  if (link.memory.systemPrompt === systemPrompt) return;
  const text = `The user's added instructions for this session are now:\n${systemPrompt ?? '(none)'}`;
  const message = { type: 'message', role: 'developer', content: [{ type: 'input_text', text }] };
  await rpc.call('thread/inject_items', { threadId: link.memory.mainThread, items: [message] });
}
