import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, realpathSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { MARKER_VARIABLE } from '../process/marker.ts';
import { type ErrorBody, HoldfastError } from '../protocol/errors.ts';
import { readAddress } from '../server/address.ts';
import { findServer, type LocalServer } from './local-server.ts';
import { logPath, openLog } from './server-log.ts';

/** Long enough for a rival to finish starting, or for the last server to finish stopping. */
const PATIENCE_MS = 15_000;
const LOOK_EVERY_MS = 50;
const LOOKS_BETWEEN_TRIES = 10;

/** What a background server tells the command that started it. */
export interface StartReport {
  error?: ErrorBody;
}

/** The data folder's lock picks the winner when several commands do this at once, and all of them use that server. */
export async function startInBackground(dataDir: string, env = process.env): Promise<LocalServer> {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  let giveUpAt: number | undefined;
  for (;;) {
    const { error } = await spawnServer(dataDir, env);
    if (error && error.code !== 'data_folder_in_use') throw new HoldfastError(error.code, error.message);
    giveUpAt ??= Date.now() + PATIENCE_MS;
    for (let look = 0; look < LOOKS_BETWEEN_TRIES; look++) {
      const server = await findServer(dataDir);
      if (server) return server;
      await sleep(LOOK_EVERY_MS);
    }
    if (Date.now() > giveUpAt) throw error ? new HoldfastError(error.code, error.message) : diedError(dataDir);
  }
}

const diedError = (dataDir: string) =>
  new HoldfastError('internal', `The server stopped as it started. ${logPath(dataDir)} may say why.`);

function spawnServer(dataDir: string, env: NodeJS.ProcessEnv): Promise<StartReport> {
  const flags = readAddress(dataDir)?.flags ?? [];
  const log = openLog(dataDir);
  const program = realpathSync(process.argv[1] ?? '');
  const child = spawn(process.execPath, [program, 'serve', '--background', '--data-dir', dataDir, ...flags], {
    cwd: '/',
    env: { ...env, [MARKER_VARIABLE]: undefined, PWD: undefined, OLDPWD: undefined },
    detached: true,
    stdio: ['ignore', log ?? 'ignore', log ?? 'ignore', 'ipc'],
  });
  if (log !== undefined) closeSync(log);
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('disconnect', () => reject(diedError(dataDir)));
    child.once('message', (report: StartReport) => {
      resolve(report);
      if (child.connected) child.disconnect();
      child.unref();
    });
  });
}
