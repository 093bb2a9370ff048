import type { Command } from 'commander';
import { findTarget, sessionVerb } from '../naming.ts';
import { report } from '../output.ts';
import { findRequest, titleOf } from '../requests.ts';

export function register(program: Command): void {
  sessionVerb(program, 'deny', 'refuse a tool call, a plan or questions')
    .argument('[request]', 'which, if more than one is open')
    .option('--reason <text>', 'what to tell the agent')
    .action(
      async (name: string, requestName: string | undefined, { reason }: { reason?: string }, command: Command) => {
        const target = await findTarget(command, name);
        const request = findRequest(target, requestName);
        const { api, sessionId } = target;
        const done = await api.answerRequest({ sessionId, requestId: request.id, decision: 'deny', reason });
        report(command, done, `Denied ${titleOf(request)}`);
      },
    );
}
