import type { Command } from 'commander';
import type { Conversation } from '../../protocol/agents.ts';
import { formatTime } from '../../protocol/format.ts';
import { suggest } from '../data-dir.ts';
import { callerEnvironment } from '../guard.ts';
import { clientFor } from '../local-server.ts';
import { pick, shortId } from '../naming.ts';
import { printTable, report, tell } from '../output.ts';
import { TRUST_HELP, withTrust } from '../trusting.ts';

interface Options {
  host?: string;
  trust?: boolean;
}

export function register(program: Command): void {
  program
    .command('import')
    .description('continue a conversation that you began in a terminal, or list them')
    .argument('[conversation]', 'the start of its id, or its title')
    .option('--host <name>', 'on another machine')
    .option('--trust', TRUST_HELP)
    .action(async (name: string | undefined, { host, trust: trusted }: Options, command: Command) => {
      const { api } = await clientFor(command);
      const { conversations } = await api.listConversations({ host });
      if (name === undefined) return report(command, { conversations }, () => list(conversations));
      const { agent, id: conversationId } = pick(conversations, name, 'conversation');
      const session = await withTrust(trusted, (trust) =>
        api.importConversation({ host, agent, conversationId, trust, environment: callerEnvironment() }),
      );
      report(command, session, session.id);
      tell(`Go on with \`${suggest(command, 'send', shortId(session), 'MESSAGE')}\`.`, 'dim');
    });
}

function list(conversations: Conversation[]): void {
  if (conversations.length === 0) {
    tell('No conversation from a terminal was found.');
    return;
  }
  printTable(
    ['CONVERSATION', 'AGENT', 'SESSION', 'ACTIVE', 'FOLDER', 'TITLE'],
    conversations.map(({ id, agent, sessionId = '', updatedAt, cwd, title }) => [
      id,
      agent,
      shortId({ id: sessionId }),
      formatTime(updatedAt),
      cwd,
      title,
    ]),
  );
}
