import type { Command } from 'commander';
import { suggest } from '../data-dir.ts';
import { findTarget, pick, sessionVerb, shortId } from '../naming.ts';
import { report, tell } from '../output.ts';

export function register(program: Command): void {
  sessionVerb(program, 'stop', "stop one task, or else a session's reply and all its tasks")
    .argument('[task]', 'the start of its id, or its title')
    .action(async (name: string, taskName: string | undefined, _options: unknown, command: Command) => {
      const { api, session, sessionId } = await findTarget(command, name);
      if (taskName !== undefined) {
        const task = pick(session.tasks, taskName, 'running task');
        return report(command, await api.stopTask({ sessionId, taskId: task.id }), `Stopped "${task.title}".`);
      }
      report(command, await api.stop({ sessionId }), `Stopped "${session.title}".`);
      for (const { id, title } of session.tasks.filter(({ kind }) => kind === 'process')) {
        tell(
          `"${title}" detached itself, and was spared. \`${suggest(command, 'stop', shortId(session), id)}\` ends it.`,
        );
      }
    });
}
