import type { Command } from 'commander';
import { HoldfastError } from '../../protocol/errors.ts';
import { follow } from '../follow/follow.ts';
import { failureIn, turnFailure } from '../follow/outcome.ts';
import { findTarget, sessionVerb } from '../naming.ts';
import { fail, report } from '../output.ts';
import { seconds } from '../parsers.ts';

/** As `timeout` exits. */
const TIMED_OUT = 124;

export function register(program: Command): void {
  sessionVerb(program, 'wait', "wait until all of a session's work is done; fails if its last turn did")
    .option('--timeout <seconds>', `give up after this long, with status ${TIMED_OUT}`, seconds)
    .action(async (name: string, { timeout }: { timeout?: number }, command: Command) => {
      const target = await findTarget(command, name);
      const signal = timeout === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeout * 1000));
      let lost: HoldfastError | undefined;
      const session = await follow(target, {
        signal,
        isOver: ({ status }) => status === 'idle',
        select(event) {
          if (event.type === 'task.ended') lost ??= failureIn(event);
          return [];
        },
      }).catch((error) => (signal?.aborted ? undefined : Promise.reject(error)));
      if (!session) {
        const late = new HoldfastError('agent_timeout', `Still not done after ${timeout} s. The work goes on.`);
        return fail(command, late, TIMED_OUT);
      }
      const last = (await target.api.listTurns({ sessionId: session.id })).turns.at(-1);
      if (last?.status === 'failed') throw turnFailure(last.error);
      if (lost) throw lost;
      report(command, session, () => {});
    });
}
