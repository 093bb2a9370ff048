import type { Command } from 'commander';
import { serverFor } from '../local-server.ts';
import { findTarget } from '../naming.ts';
import { report } from '../output.ts';
import { addressOf, openPage, pathOf } from '../page.ts';

export function register(program: Command): void {
  program
    .command('open')
    .description('open the page, starting the server if needed (the default)')
    .argument('[session]', 'the session to show')
    .option('--no-open', 'only print its address')
    .action(async (name: string | undefined, { open }: { open: boolean }, command: Command) => {
      const server = await serverFor(command);
      const path = name === undefined ? '/' : pathOf((await findTarget(command, name)).session);
      const url = addressOf(server, path);
      report(command, { url }, `Holdfast is at ${url}`);
      if (open) await openPage(server.url, server.client.api, path);
    });
}
