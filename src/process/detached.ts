import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { MARKER_VARIABLE } from './marker.ts';
import {
  DELIVER,
  END,
  EXIT_FILE,
  type Exit,
  inboxFile,
  LISTENING,
  type Program,
  SOCKET,
  type Started,
} from './run-folder.ts';

/** The shortest limit on a socket's path among the supported systems. */
const SOCKET_PATH_BYTES = 103;

/** A keeper only moves bytes. With no compiler and a tiny heap, it stays under 15 MB of its own. */
const SMALL_NODE = ['--jitless', '--max-semi-space-size=1', '--v8-pool-size=1', '--expose-gc'];

/** Starts a program behind a keeper, detached from this process, and gives the program's pid. */
export async function startDetached(folder: string, program: Program): Promise<number> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const script = createRequire(import.meta.url).resolve('#keeper');
  const keeper = spawn(process.execPath, [...SMALL_NODE, script], {
    cwd: folder,
    env: { HOME: program.env.HOME, [MARKER_VARIABLE]: program.env[MARKER_VARIABLE] },
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  await once(keeper, 'spawn');
  keeper.stdin.on('error', () => {});
  try {
    for await (const line of createInterface({ input: keeper.stdout })) {
      if (line === LISTENING) {
        keeper.stdin.end(JSON.stringify(program));
        continue;
      }
      const started: Started = JSON.parse(line);
      if ('error' in started) throw new Error(started.error);
      return started.pid;
    }
    throw new Error(`the keeper process ended before it started ${program.command}`);
  } finally {
    keeper.stdout.destroy();
    keeper.unref();
  }
}

/** A line to one keeper. Only the keeper holds its socket, so a reused pid is never taken for an agent. */
export class KeeperLine {
  readonly #folder: string;
  readonly #socket: Socket | undefined;

  private constructor(folder: string, socket?: Socket) {
    this.#folder = folder;
    this.#socket = socket;
  }

  /** A keeper that is gone gives a line that is not open. */
  static async open(folder: string): Promise<KeeperLine> {
    try {
      return new KeeperLine(folder, await connectIn(folder));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT' || code === 'ECONNREFUSED') return new KeeperLine(folder);
      throw error;
    }
  }

  get isOpen(): boolean {
    return this.#socket?.destroyed === false;
  }

  /** Calls back when there is new output, and when the keeper has gone. */
  listen(onNews: () => void): void {
    this.#socket?.on('data', onNews).on('close', onNews);
  }

  write(line: string): void {
    this.#socket?.write(`${line}\n`);
  }

  /** Lays a line ready. It goes nowhere until `deliver` names its number, and until then it can be replaced. */
  stage(index: number, line: string): void {
    writeFileSync(join(this.#folder, inboxFile(index)), `${line}\n`, { mode: 0o600 });
  }

  deliver(upTo: number): void {
    this.write(`${DELIVER}${upTo}`);
  }

  endAgent(): void {
    this.write(END);
  }

  hangUp(): void {
    this.#socket?.destroySoon();
  }

  exit(): Exit | undefined {
    try {
      return JSON.parse(readFileSync(join(this.#folder, EXIT_FILE), 'utf8'));
    } catch {
      return undefined;
    }
  }
}

async function connectIn(folder: string): Promise<Socket> {
  const path = join(folder, SOCKET);
  if (Buffer.byteLength(path) > SOCKET_PATH_BYTES) {
    const shortcut = mkdtempSync('/tmp/holdfast-');
    symlinkSync(folder, join(shortcut, 'run'));
    return connectIn(join(shortcut, 'run')).finally(() => rmSync(shortcut, { recursive: true }));
  }
  const socket = connect(path).on('error', () => {});
  await once(socket, 'connect');
  return socket;
}
