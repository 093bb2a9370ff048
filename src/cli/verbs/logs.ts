import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { HoldfastError } from '../../protocol/errors.ts';
import { byId } from '../../protocol/fold.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { lifelineTo } from '../follow/lifeline.ts';
import { replay } from '../follow/replay.ts';
import { findTarget, matches, pick, sessionVerb, type Target } from '../naming.ts';
import { report, tell, write } from '../output.ts';

const LOOK_EVERY_MS = 200;

export function register(program: Command): void {
  sessionVerb(program, 'logs', "print a task's output; with no task, the recent conversation")
    .argument('[task]', 'the start of its id, or its title')
    .option('-f, --follow', 'go on printing, until the task ends')
    .action(async (name: string, taskName: string | undefined, options: { follow?: boolean }, command: Command) => {
      const target = await findTarget(command, name);
      if (taskName === undefined) return void (await replay(target, () => !options.follow));
      const { tasks, ended } = await target.api.listTasks({ sessionId: target.sessionId });
      const task = pick(matches(tasks, taskName).length > 0 ? tasks : ended, taskName, 'task');
      await printOutput(target, task.id, !!options.follow);
    });
}

/** Agents write a task's output to a file and send no event for it, so this looks again and again. */
async function printOutput(target: Target, taskId: string, follows: boolean): Promise<void> {
  const { command, api, sessionId } = target;
  const { lost, onConnection } = lifelineTo(target, (news) => tell(news, 'dim'));
  for (let after: number | undefined; ; await sleep(LOOK_EVERY_MS)) {
    try {
      // Asked first, so that the last read comes after the end.
      const goesOn = follows && byId((await api.getSession({ sessionId })).tasks, taskId);
      const output = await api.getTaskOutput({ sessionId, taskId, after });
      if (output.end - (after ?? 0) > LIMITS.taskOutputBytes) tell('· Some output is left out here', 'dim');
      if (output.text || !follows) report(command, output, () => write(output.text));
      if (!goesOn) return;
      after = output.end;
      onConnection(true);
    } catch (error) {
      if (!follows || HoldfastError.from(error).code !== 'unreachable') throw error;
      onConnection(false);
      lost.throwIfAborted();
    }
  }
}
