import { Duplex } from 'node:stream';
import type { Command } from 'commander';
import { dataDirOf } from '../data-dir.ts';
import { refuseAgent } from '../guard.ts';
import { ensureServer } from '../local-server.ts';

/** What another machine's server runs here through ssh. */
export function register(program: Command): void {
  program.command('bridge', { hidden: true }).action(async (_, command: Command) => {
    refuseAgent('open a bridge, which passes on every call');
    const { bridge } = await import('../../server/hosts/bridge.ts');
    await bridge(
      await ensureServer(dataDirOf(command)),
      Duplex.from({ readable: process.stdin, writable: process.stdout }),
    );
    process.exit();
  });
}
