import type { Command } from 'commander';
import { clientFor } from '../local-server.ts';
import { shortId } from '../naming.ts';
import { printTable, report, tell } from '../output.ts';
import { clipped } from '../plain.ts';

const LONGEST_TITLE = 30;

export function register(program: Command): void {
  program
    .command('search')
    .description('search the text of all sessions')
    .argument('<words...>')
    .action(async (words: string[], _options: unknown, command: Command) => {
      const client = await clientFor(command);
      const [{ results }, sessions] = await Promise.all([client.api.search({ q: words.join(' ') }), client.sessions()]);
      const byId = new Map(sessions.map((session) => [session.id, session]));
      report(command, { results }, () => {
        if (results.length === 0) return tell('Nothing was found.');
        printTable(
          ['SESSION', 'HOST', 'TITLE', 'FROM', 'TEXT'],
          results.map(({ sessionId, role, snippet }) => {
            const { host = '', title = '' } = byId.get(sessionId) ?? {};
            return [shortId({ id: sessionId }), host, clipped(title, LONGEST_TITLE), [role, 'dim'], snippet.join('')];
          }),
        );
      });
    });
}
