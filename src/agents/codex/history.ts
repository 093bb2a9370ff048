import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as z from 'zod';
import { LineSplitter } from '../../process/lines.ts';
import { HoldfastError, messageOf } from '../../protocol/errors.ts';
import type { Environment, History } from '../adapter.ts';
import { parseFrame } from '../frames.ts';
import { JsonRpc } from '../json-rpc.ts';
import { turnSchema } from './items.ts';
import { CLIENT_NAME, shakeHands } from './offer.ts';
import { retell } from './retell.ts';
import { threadIdIn } from './thread.ts';

const TIMEOUT_MS = 60_000;
const MAX_LISTED = 500;

const text = z.string();
const threadSchema = z.object({
  id: text,
  name: text.nullish(),
  preview: text,
  cwd: text,
  updatedAt: z.number(),
  originator: text.nullish(),
});

/** Runs an app-server of its own for one job, which leaves a session's process alone. */
async function withServer<Value>(
  program: string,
  env: Environment,
  job: (rpc: JsonRpc) => Promise<Value>,
): Promise<Value> {
  const server = spawn(program, ['app-server'], {
    env,
    cwd: '/',
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: TIMEOUT_MS,
  });
  const closer = new AbortController();
  const exited = once(server, 'close').then(
    () => closer.abort(new Error('Codex exited without an answer.')),
    (error) => closer.abort(error),
  );
  server.stdin.on('error', (error) => closer.abort(error));
  const write = (frame: unknown) => void server.stdin.write(`${JSON.stringify(frame)}\n`);
  const rpc = new JsonRpc({ write, post: write, closed: closer.signal }, {});
  const lines = new LineSplitter();
  server.stdout.on('data', (chunk) => lines.push(chunk, (line) => rpc.read(parseFrame(line ?? ''))));
  try {
    await shakeHands(rpc);
    return await job(rpc);
  } catch (cause) {
    throw new HoldfastError('agent_failed', `Codex's stored conversations could not be used: ${messageOf(cause)}`, {
      cause,
    });
  } finally {
    // A fork stays locked until the process that made it has gone.
    server.stdin.end();
    await exited;
  }
}

async function* pages<Entry>(
  rpc: JsonRpc,
  method: string,
  params: object,
  entry: z.ZodType<Entry>,
): AsyncGenerator<Entry> {
  const pageSchema = z.object({ data: z.array(entry), nextCursor: text.nullish() });
  let cursor: string | null | undefined;
  do {
    const page = pageSchema.parse(await rpc.call(method, { ...params, cursor, limit: 100 }));
    yield* page.data;
    cursor = page.nextCursor;
  } while (cursor);
}

export const codexHistory = (program: (env: Environment) => string): History => ({
  list: async (env) =>
    withServer(program(env), env, async (rpc) => {
      const filter = { sortKey: 'updated_at', sourceKinds: ['cli', 'vscode', 'exec'], modelProviders: [] };
      const found = [];
      for await (const { id, name, preview, cwd, updatedAt, originator } of pages(
        rpc,
        'thread/list',
        filter,
        threadSchema,
      )) {
        if (originator !== CLIENT_NAME) found.push({ id, title: name ?? preview, cwd, updatedAt: updatedAt * 1000 });
        if (found.length === MAX_LISTED) break;
      }
      return found;
    }),

  read: async (threadId, env) =>
    withServer(program(env), env, async (rpc) => {
      const view = { threadId, sortDirection: 'asc', itemsView: 'full' };
      const turns = [];
      for await (const turn of pages(rpc, 'thread/turns/list', view, turnSchema)) turns.push(retell(turn));
      return turns.flat();
    }),

  fork: async (threadId, lastTurnId, env) =>
    withServer(program(env), env, async (rpc) =>
      threadIdIn(await rpc.call('thread/fork', { threadId, lastTurnId, excludeTurns: true })),
    ),

  terminalCommand: (threadId) => ['codex', 'resume', threadId],
});
