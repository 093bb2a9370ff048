import { execFile } from 'node:child_process';
import { closeSync, existsSync, fstatSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as z from 'zod';
import { platform } from '../../process/platform.ts';
import type { Environment } from '../adapter.ts';
import { ENTRYPOINT, findClaude } from './launch.ts';
import { configFolderOf } from './start.ts';

const TIMEOUT_MS = 20_000;
const TAIL_BYTES = 256 * 1024;

const entrySchema = z.object({ pid: z.number(), sessionId: z.string(), entrypoint: z.string().optional() });

/** Claude Code makes and removes these files as it goes, and may be halfway through writing one. */
function orNone<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** Each running Claude Code keeps a file that names its conversation. One that is killed leaves its file behind. */
function registered(env: Environment): z.infer<typeof entrySchema>[] {
  const folder = join(configFolderOf({ env }), 'sessions');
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
  const isOwn = ({ entrypoint }: { entrypoint?: string }) => ownPid !== null && entrypoint === ENTRYPOINT;
  const suspects = registered(env).filter((entry) => entry.sessionId === conversation && !isOwn(entry));
  if (suspects.length === 0) return undefined;
  const options = { env, cwd: '/', timeout: TIMEOUT_MS };
  const { stdout } = await promisify(execFile)(findClaude(path, env), ['agents', '--json'], options);
  const alive = z.array(entrySchema.partial()).parse(JSON.parse(stdout));
  // It still lists one that was killed and not yet collected.
  return suspects.find(({ pid }) => platform.isRunning(pid) && alive.some((entry) => entry.pid === pid))?.pid;
}

const authorSchema = z.object({ uuid: z.string(), entrypoint: z.string() });

function lastLines(file: string): string[] {
  const descriptor = openSync(file, 'r');
  try {
    const tail = Buffer.allocUnsafe(TAIL_BYTES);
    const length = readSync(descriptor, tail, 0, TAIL_BYTES, Math.max(0, fstatSync(descriptor).size - TAIL_BYTES));
    return tail.toString('utf8', 0, length).split('\n');
  } finally {
    closeSync(descriptor);
  }
}

/** This too runs before every message, which leaves no time to load the SDK. */
export function foreignEnd(conversation: string, env: Environment): string | undefined {
  const projects = join(configFolderOf({ env }), 'projects');
  const file = orNone(() => readdirSync(projects))
    .map((project) => join(projects, project, `${conversation}.jsonl`))
    .find((path) => existsSync(path));
  for (const line of file ? orNone(() => lastLines(file)).reverse() : []) {
    const [entry] = line.includes('"entrypoint"') ? orNone(() => [authorSchema.parse(JSON.parse(line))]) : [];
    if (entry) return entry.entrypoint === ENTRYPOINT ? undefined : entry.uuid;
  }
  return undefined;
}
