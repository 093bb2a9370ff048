import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as z from 'zod';
import type { Environment } from '../adapter.ts';
import { findClaude } from './launch.ts';
import { configFolderOf } from './start.ts';

const TIMEOUT_MS = 20_000;

const entrySchema = z.object({ pid: z.number(), sessionId: z.string(), entrypoint: z.string().optional() });

/** Each running Claude Code keeps a file that names its conversation. One that is killed leaves its file behind. */
function registered(env: Environment): z.infer<typeof entrySchema>[] {
  const folder = join(configFolderOf({ env }), 'sessions');
  const orNone = <Item>(read: () => Item[]) => {
    try {
      return read();
    } catch {
      return [];
    }
  };
  return orNone(() => readdirSync(folder))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => orNone(() => [entrySchema.parse(JSON.parse(readFileSync(join(folder, name), 'utf8')))]));
}

/** It runs before every message, so Claude Code is asked which processes are alive only if a file gives cause. */
export async function holderOf(
  path: string | undefined,
  conversation: string,
  ownPid: number | null,
  env: Environment,
): Promise<number | undefined> {
  // Behind a wrapper script, our own process has another pid than the one that we started.
  const isOwn = ({ entrypoint }: { entrypoint?: string }) => ownPid !== null && entrypoint === 'sdk-ts';
  const suspects = registered(env).filter((entry) => entry.sessionId === conversation && !isOwn(entry));
  if (suspects.length === 0) return undefined;
  const options = { env, cwd: '/', timeout: TIMEOUT_MS };
  const { stdout } = await promisify(execFile)(findClaude(path, env), ['agents', '--json'], options);
  const alive = z.array(entrySchema.partial()).parse(JSON.parse(stdout));
  return suspects.find(({ pid }) => alive.some((entry) => entry.pid === pid))?.pid;
}
