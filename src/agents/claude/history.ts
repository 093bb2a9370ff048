import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { HoldfastError, messageOf } from '../../protocol/errors.ts';
import type { Environment, History } from '../adapter.ts';
import type { Requests } from './history-worker.ts';
import { foreignEnd, holderOf } from './holders.ts';

const TIMEOUT_MS = 60_000;
const MAX_ANSWER_BYTES = 400 * 1024 * 1024;

async function ask<Name extends keyof Requests>(
  env: Environment,
  name: Name,
  ...args: Parameters<Requests[Name]>
): Promise<Awaited<ReturnType<Requests[Name]>>> {
  const worker = createRequire(import.meta.url).resolve('#claude-history');
  // A session's NODE_OPTIONS are meant for its own project.
  const options = { env: { ...env, NODE_OPTIONS: '' }, timeout: TIMEOUT_MS, maxBuffer: MAX_ANSWER_BYTES };
  try {
    const { stdout } = await promisify(execFile)(process.execPath, [worker, JSON.stringify([name, ...args])], options);
    return JSON.parse(stdout);
  } catch (cause) {
    const reason = (cause as { stderr?: string }).stderr || messageOf(cause);
    throw new HoldfastError('agent_failed', `Claude Code's stored conversations could not be used: ${reason}`, {
      cause,
    });
  }
}

/** `path` is the binary in use, if it is not the bundled one. */
export const claudeHistory = (path?: string): History => ({
  async list(env) {
    return (await ask(env, 'list')).flatMap(
      ({ sessionId: id, summary, firstPrompt, customTitle, cwd, lastModified, archived }) =>
        cwd && !archived ? { id, title: customTitle ?? firstPrompt ?? summary, cwd, updatedAt: lastModified } : [],
    );
  },

  async read(conversation, env) {
    const [{ eventsOf }, messages] = await Promise.all([import('./history-events.ts'), ask(env, 'read', conversation)]);
    return eventsOf(messages);
  },

  fork: (conversation, anchor, env) => ask(env, 'fork', conversation, anchor),
  renamedAnchors: (copy, env) => ask(env, 'renamed', copy),
  holder: (conversation, ownPid, env) => holderOf(path, conversation, ownPid, env),
  foreignEnd,
  terminalCommand: (conversation) => [path ?? 'claude', '--resume', conversation],
});
