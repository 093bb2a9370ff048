import type { Command } from 'commander';
import { isReplying } from '../../protocol/status.ts';
import { findTarget, sessionVerb } from '../naming.ts';
import { report } from '../output.ts';

export function register(program: Command): void {
  sessionVerb(program, 'interrupt', 'end the reply; background tasks go on').action(
    async (name: string, _options: unknown, command: Command) => {
      const { api, session, sessionId } = await findTarget(command, name);
      const outcome = isReplying(session) ? 'Interrupted. Background tasks go on.' : 'No reply was under way.';
      report(command, await api.interrupt({ sessionId }), outcome);
    },
  );
}
