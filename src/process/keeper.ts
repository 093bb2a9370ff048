// The small process between Holdfast and one agent, started in the run's folder. It holds the agent's input open,
// spools its output, and goes when the agent goes. Nothing that happens to a server reaches the agent through it.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { LineSplitter } from './lines.ts';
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
import { SpoolWriter } from './spool-writer.ts';

const GRACE_MS = 3000;
const STDERR_KEPT = 4000;
/** A child of the agent may hold its output open for good, so the last of it is awaited only this long. */
const LAST_OUTPUT_MS = 200;

const ignore = () => {};
const listeners = new Set<Socket>();

function ring(): void {
  for (const listener of listeners) if (listener.writableLength === 0) listener.write('.');
}

function end(agent: ChildProcessWithoutNullStreams): void {
  agent.kill('SIGTERM');
  setTimeout(() => agent.kill('SIGKILL'), GRACE_MS);
}

/** Obeys whole lines, in order. What a dying server leaves half-written is dropped with its socket. */
function inputTo(agent: ChildProcessWithoutNullStreams): (line: string) => void {
  const buffer = Buffer.allocUnsafeSlow(64 * 1024);
  const write = (data: Buffer | string) => new Promise((written) => agent.stdin.write(data, written));
  let delivered = 0;
  let turn: Promise<unknown> = Promise.resolve();

  async function deliver(upTo: number) {
    while (delivered < upTo) {
      const file = inboxFile(++delivered);
      const fd = openSync(file, 'r');
      for (let size = readSync(fd, buffer); size > 0; size = readSync(fd, buffer)) {
        await write(buffer.subarray(0, size));
      }
      closeSync(fd);
      unlinkSync(file);
    }
  }

  return (line) => {
    if (line === END) return end(agent);
    const obey = () => (line.startsWith(DELIVER) ? deliver(Number(line.slice(DELIVER.length))) : write(`${line}\n`));
    turn = turn.then(obey).catch(ignore);
  };
}

async function keep(agent: ChildProcessWithoutNullStreams): Promise<Exit> {
  const spool = new SpoolWriter(agent.stdout, ring);
  let stderr = '';
  agent.stderr.setEncoding('utf8').on('data', (text) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  const closed = once(agent, 'close');
  const [code, signal] = await once(agent, 'exit');
  do await Promise.race([closed, sleep(LAST_OUTPUT_MS)]);
  while (await spool.finish());
  return { code, signal, stderr };
}

// The socket is up before the agent is, so there is never an agent that a server cannot reach.
let obey: (line: string) => void = ignore;
const server = createServer((socket) => {
  const lines = new LineSplitter();
  listeners.add(socket);
  socket.on('data', (chunk) => lines.push(chunk, (line) => line && obey(line)));
  socket.on('error', ignore).on('close', () => listeners.delete(socket));
});
await once(server.listen(SOCKET), 'listening');
chmodSync(SOCKET, 0o600);
process.stdout.on('error', ignore).write(`${LISTENING}\n`);

const { command, args, cwd, env } = (await json(process.stdin)) as Program;
const report = (started: Started) => process.stdout.write(`${JSON.stringify(started)}\n`);
try {
  const agent = spawn(command, args, { cwd, env });
  await once(agent, 'spawn');
  agent.stdin.on('error', ignore);
  obey = inputTo(agent);
  // A `pkill node` that was meant for a dev server must not end every agent on the machine.
  process.on('SIGTERM', ignore);
  report({ pid: agent.pid as number });
  writeFileSync(EXIT_FILE, JSON.stringify(await keep(agent)), { mode: 0o600 });
} catch (error) {
  report({ error: (error as Error).message });
}
process.exit();
