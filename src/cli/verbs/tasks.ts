import type { Command } from 'commander';
import { formatDuration, formatTime } from '../../protocol/format.ts';
import type { EndedTask, Task } from '../../protocol/tasks.ts';
import { describeTaskState } from '../../protocol/transcript-wording.ts';
import { clientFor } from '../local-server.ts';
import { markOffline, pick, shortId } from '../naming.ts';
import { printTable, report, tell } from '../output.ts';

export function register(program: Command): void {
  program
    .command('tasks')
    .description('list background work, of one session or of all')
    .argument('[session]', 'the start of its id, or its title')
    .option('-a, --all', 'those that ended too')
    .action(async (name: string | undefined, { all }: { all?: boolean }, command: Command) => {
      const client = await clientFor(command);
      const everyone = await client.sessions();
      const sessions = name === undefined ? everyone : [pick(everyone, name, 'session')];
      const lists = sessions.map(async ({ id: sessionId, host, tasks, endedTasks }) => {
        const ended = !all ? [] : name ? (await client.api.listTasks({ sessionId })).ended : endedTasks;
        return [...tasks, ...ended].map((task) => ({ ...task, sessionId, host }));
      });
      const tasks = await markOffline(client.api, (await Promise.all(lists)).flat());
      report(command, { tasks }, () => {
        if (tasks.length === 0) return tell('Nothing runs in the background.');
        printTable(
          ['SESSION', 'HOST', 'TASK', 'KIND', 'STATE', 'TITLE', 'COMMAND'],
          tasks.map((task) => [
            shortId({ id: task.sessionId }),
            task.host ?? '',
            task.id,
            task.kind,
            stateOf(task),
            task.title,
            [task.command ?? '', 'dim'],
          ]),
          { clip: true },
        );
      });
    });
}

function stateOf(task: (Task | EndedTask) & { offline?: true }): string {
  if ('outcome' in task) return describeTaskState(task);
  if (task.offline) return 'offline';
  if (task.stopError) return `could not be stopped: ${task.stopError}`;
  if (task.stopping) return 'stopping';
  if (task.nextAt) return `next at ${formatTime(task.nextAt)}`;
  const ports = (task.ports ?? []).map((port) => `, port ${port}`).join('');
  const deadline = task.deadline ? `, until ${formatTime(task.deadline)}` : '';
  return `running ${formatDuration(Date.now() - task.startedAt)}${ports}${deadline}`;
}
