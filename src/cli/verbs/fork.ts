import type { Command } from 'commander';
import { HoldfastError } from '../../protocol/errors.ts';
import { suggest } from '../data-dir.ts';
import { findTarget, sessionVerb, shortId } from '../naming.ts';
import { report, tell } from '../output.ts';
import { count } from '../parsers.ts';

export function register(program: Command): void {
  sessionVerb(program, 'fork', "branch a session into a new one, and print its id; the original's work goes on")
    .option('--back <turns>', 'leave out this many of the latest finished turns', count)
    .action(async (name: string, { back = 0 }: { back?: number }, command: Command) => {
      const { api, sessionId } = await findTarget(command, name);
      let finished: string[] = [];
      for (let before: string | undefined; finished.length <= back; ) {
        const { turns } = await api.listTurns({ sessionId, before });
        before = turns[0]?.id;
        if (!before) break;
        finished = [...turns.filter(({ status }) => status !== 'running').map(({ id }) => id), ...finished];
      }
      const turnId = finished.at(-1 - back);
      if (!turnId)
        throw new HoldfastError('conflict', `That leaves no turn to branch from: ${finished.length} have finished.`);
      const fork = await api.forkSession({ sessionId, turnId });
      report(command, fork, fork.id);
      tell(`Go on with \`${suggest(command, 'send', shortId(fork), 'MESSAGE')}\`.`, 'dim');
    });
}
