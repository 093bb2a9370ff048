import type { Command } from 'commander';
import { suggest } from '../data-dir.ts';
import { serverFor } from '../local-server.ts';
import { shortId } from '../naming.ts';
import { print, report } from '../output.ts';
import { addressOf, openPage, pathOf } from '../page.ts';

export function register(program: Command): void {
  program
    .command('demo')
    .description('try it with no account: the real Claude Code, a scripted model and a throwaway project')
    .option('--no-open', 'open no browser')
    .action(async ({ open }: { open: boolean }, command: Command) => {
      const server = await serverFor(command);
      const session = await server.client.api.createDemo({});
      const url = addressOf(server, pathOf(session));
      report(command, { ...session, url }, () => {
        print(`The scripted demo is at ${url}`);
        print(`Watch it here with  ${suggest(command, 'attach', shortId(session))}`);
        print(`End it with         ${suggest(command, 'rm', shortId(session))}`);
      });
      if (open) await openPage(server.url, server.client.api, pathOf(session));
    });
}
