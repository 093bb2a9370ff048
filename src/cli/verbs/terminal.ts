import type { Command } from 'commander';
import { findTarget, sessionVerb } from '../naming.ts';
import { report } from '../output.ts';

export function register(program: Command): void {
  sessionVerb(program, 'terminal', "print the command that continues a session in the agent's own program").action(
    async (name: string, _options: unknown, command: Command) => {
      const { api, sessionId } = await findTarget(command, name);
      const handedOver = await api.getTerminalCommand({ sessionId });
      report(command, handedOver, handedOver.command);
    },
  );
}
