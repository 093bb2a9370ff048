import { existsSync, realpathSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { ownerOf } from '../../process/marker.ts';
import { endProcesses, ownProcesses } from '../../process/trees.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { readAddress, writeAddress } from '../../server/address.ts';
import { dataDirOf } from '../data-dir.ts';
import { findServer } from '../local-server.ts';
import { report, tell } from '../output.ts';

/** Long enough for a server to finish starting or stopping. */
const PATIENCE_MS = 10_000;
const LOOK_EVERY_MS = 100;

export function register(program: Command): void {
  program
    .command('down')
    .description('end the server, and every agent, task and leftover; sessions are kept')
    .action(async (_options: unknown, command: Command) => {
      const dataDir = dataDirOf(command);
      if (!existsSync(dataDir)) return report(command, { processesEnded: 0 }, 'Nothing was running.');
      const owner = ownerOf(realpathSync(dataDir));
      const processesEnded = ownProcesses(owner).length;
      const failure = await closeFolder(dataDir).catch(HoldfastError.from);
      // This needs neither a server nor a database, so it holds however that went.
      const survivors = (await endProcesses(owner, () => true)).map(({ pid }) => pid);
      if (survivors.length > 0)
        throw new HoldfastError('stop_failed', `These would not end: pid ${survivors.join(', ')}.`);
      if (failure)
        throw new HoldfastError(failure.code, `Every agent, task and leftover was ended. ${failure.message}`);
      report(command, { processesEnded }, 'Holdfast is down, and nothing that it started is left running.');
    });
}

/** Has the server, or else a runtime of its own, end the agents, so that each session records what happened. */
async function closeFolder(dataDir: string): Promise<void> {
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (; ; await sleep(LOOK_EVERY_MS)) {
    const server = await findServer(dataDir);
    try {
      if (server) await server.client.api.shutDown({ agents: 'end' });
      else {
        const { createRuntime } = await import('../../runtime/runtime.ts');
        const runtime = await createRuntime({ dataDir, onError: () => {} });
        try {
          const last = readAddress(dataDir);
          if (last) writeAddress(dataDir, { port: last.port, pid: null, isDown: true });
        } finally {
          await runtime.close({ agents: 'end' });
        }
      }
      return;
    } catch (cause) {
      const error = HoldfastError.from(cause);
      if (error.code !== 'data_folder_in_use')
        return tell(`Sessions could not record their end: ${error.message}`, 'yellow');
      if (Date.now() > giveUpAt) throw error;
    }
  }
}
