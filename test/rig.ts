import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { createClient } from '../src/client/index.ts';
import { createRuntime } from '../src/runtime/index.ts';
import { createSandbox } from './sandbox.ts';

export * from './sandbox.ts';

export const BIN = join(import.meta.dirname, '../dist/holdfast.cjs');

/** Opens a session in the sandbox's project, trusting it. */
const opener =
  (holder, cwd) =>
  (settings = {}, agent = 'claude') =>
    holder().open({ agent, trust: true, settings: { cwd, ...settings } });

/** The built server in a sandbox, with a client. `start` after `kill` brings it back on the same port. */
export async function startServerRig({ flags = [], ...options } = {}, onEnd = onTestFinished) {
  const sandbox = await createSandbox(options, onEnd);
  const rig = {
    ...sandbox,
    /** All that the present server has printed. */
    printed: '',
    open: opener(() => rig.client, sandbox.cwd),

    async start() {
      const port = rig.url ? new URL(rig.url).port : '0';
      const args = [BIN, 'serve', '--port', port, '--data-dir', rig.dataDir, ...flags];
      rig.server = spawn(process.execPath, args, { cwd: rig.root, env: rig.env, stdio: ['ignore', 'pipe', 'pipe'] });
      rig.printed = '';
      [, rig.url, rig.token] = await new Promise((listening, failed) => {
        rig.server.once('close', () => failed(new Error(`The server exited: ${rig.printed}`)));
        for (const input of [rig.server.stdout, rig.server.stderr]) {
          createInterface({ input }).on('line', (line) => {
            rig.printed += `${line}\n`;
            const address = /(http:\/\/[\d.:]+)\/#token=(\S+)/.exec(line);
            if (address) listening(address);
          });
        }
      });
      rig.client ??= createClient({ url: rig.url, token: rig.token });
      rig.api = rig.client.api;
    },

    async kill(signal = 'SIGKILL') {
      // One that has exited by itself will not close again.
      if (rig.server.exitCode !== null) return;
      const closed = once(rig.server, 'close');
      rig.server.kill(signal);
      await closed;
    },
  };
  await rig.start();
  return rig;
}

/** A runtime in this process, in a sandbox. `reopen` closes it, leaving its agents, and opens another. */
export async function startRuntimeRig({ runtime: runtimeOptions = {}, ...options } = {}) {
  const sandbox = await createSandbox(options);
  const rig = {
    ...sandbox,
    /** What the runtime reported through `onError`. */
    errors: [],
    open: opener(() => rig.runtime, sandbox.cwd),

    async reopen() {
      await rig.runtime?.close();
      const onError = (error) => rig.errors.push(error);
      rig.runtime = await createRuntime({ dataDir: rig.dataDir, env: rig.env, onError, ...runtimeOptions });
      rig.api = rig.runtime.api;
    },
  };
  await rig.reopen();
  onTestFinished(async () => void (await rig.runtime.close()));
  return rig;
}

/** The session's first event, past or future, of this type that `matches`. */
export async function eventOf(session, type, matches = () => true) {
  for await (const event of session.events()) if (event.type === type && matches(event)) return event;
}

/** All of the session's events so far. */
export async function logOf(session) {
  const { lastEventId } = await session.state();
  const events = [];
  for await (const event of session.events()) {
    events.push(event);
    if (event.id >= lastEventId) break;
  }
  return events;
}

/** The first turn with this cause, once it has ended. */
export async function endedTurn(session, cause) {
  const { turnId } = await eventOf(session, 'turn.started', (event) => event.cause === cause);
  await eventOf(session, 'turn.ended', (event) => event.turnId === turnId);
  return (await session.turns()).find(({ id }) => id === turnId);
}
