import type { Command } from 'commander';
import { suggest } from '../data-dir.ts';
import { replay } from '../follow/replay.ts';
import { findTarget, sessionVerb, shortId } from '../naming.ts';
import { tell } from '../output.ts';

export function register(program: Command): void {
  sessionVerb(program, 'attach', 'show a session, and follow it until all its work is done').action(
    async (name: string, _options: unknown, command: Command) => {
      const target = await findTarget(command, name);
      const session = await replay(target, ({ status }) => status === 'idle');
      await target.api.updateSession({ sessionId: session.id, unread: false });
      tell(`The session is idle. \`${suggest(command, 'send', shortId(session), 'MESSAGE')}\` goes on with it.`, 'dim');
    },
  );
}
