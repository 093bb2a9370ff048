import { homedir } from 'node:os';
import { basename } from 'node:path';
import type { Command } from 'commander';
import { formatDuration } from '../../protocol/format.ts';
import type { Session, SessionStatus } from '../../protocol/session.ts';
import { clientFor } from '../local-server.ts';
import { markOffline, shortId } from '../naming.ts';
import { printTable, report, type Style, tell } from '../output.ts';

const STATUS_STYLES: Record<SessionStatus, Style> = {
  needs_input: 'yellow',
  working: 'green',
  background: 'cyan',
  idle: 'dim',
};

export function register(program: Command): void {
  program
    .command('ls')
    .description('list sessions, on every machine')
    .option('-a, --all', 'archived ones too')
    .action(async ({ all }: { all?: boolean }, command: Command) => {
      const client = await clientFor(command);
      const shown = (await client.sessions()).filter(
        ({ archived, status, tasks }) => all || !archived || status !== 'idle' || tasks.length > 0,
      );
      const sessions = await markOffline(client.api, shown);
      report(command, { sessions }, () => {
        if (sessions.length === 0)
          return tell('No sessions yet. Start one with `holdfast run "PROMPT"`, or try `holdfast demo`.');
        printTable(
          ['ID', 'STATUS', 'TASKS', 'AGENT', 'HOST', 'ACTIVE', 'FOLDER', 'TITLE'],
          sessions.map((session) => [
            shortId(session),
            session.offline ? ['offline', 'red'] : [session.status, STATUS_STYLES[session.status]],
            session.tasks.length > 0 ? String(session.tasks.length) : '',
            session.agent,
            session.host ?? '',
            `${formatDuration(Date.now() - session.updatedAt).split(' ')[0]} ago`,
            folderOf(session),
            session.title || '(untitled)',
          ]),
          { clip: true },
        );
      });
    });
}

const folderOf = ({ settings: { cwd }, host }: Session) => (!host && cwd === homedir() ? '~' : basename(cwd) || cwd);
