import type { SessionEvent } from '../../protocol/events.ts';
import { formatCost, plural } from '../../protocol/format.ts';
import type { Task } from '../../protocol/tasks.ts';
import { describeSettings, describeTaskState } from '../../protocol/transcript-wording.ts';
import { clipped, plainLine } from '../plain.ts';
import type { Screen } from './screen.ts';

const LONGEST_NOTE = 200;

const brief = (text: string) => plainLine(clipped(text, LONGEST_NOTE));

/** Tells a session's events as they pass. A message in `known` is the caller's own, and is not repeated. */
export function narrator(screen: Screen, earlier: Task[], known?: string): (event: SessionEvent) => void {
  const tasks = new Map(earlier.map((task) => [task.id, task]));
  const openTools = new Set<string>();

  return (event) => {
    switch (event.type) {
      case 'text.delta':
        return screen.text(event.text);
      case 'message.taken':
        return event.messageId === known ? undefined : screen.note(`> ${brief(event.text)}`, 'bold');
      case 'turn.started':
        return event.cause === 'user' ? undefined : screen.note(`· Woken by a ${event.cause}`);
      case 'turn.ended':
        screen.endReply();
        if (event.status === 'completed') return;
        return screen.note(`· The turn ${event.status === 'failed' ? 'failed' : 'was interrupted'}`, 'yellow');
      case 'tool.started': {
        const { id, name, command, title } = event.tool;
        if (event.taskId || event.parentToolId || openTools.has(id)) return;
        openTools.add(id);
        return screen.note(`· ${brief(title === name && !command ? name : `${name}: ${command ?? title}`)}`);
      }
      case 'tool.ended':
        if (openTools.delete(event.toolId) && event.result.failed)
          screen.note(`  ${brief(event.result.output)}`, 'red');
        return;
      case 'task.started':
        tasks.set(event.task.id, event.task);
        return screen.note(`+ ${brief(event.task.title)}: ${describeTaskState(event.task)}`, 'cyan');
      case 'task.ended': {
        const task = tasks.get(event.taskId);
        tasks.delete(event.taskId);
        const { outcome, endedBy } = event;
        return (
          task && screen.note(`- ${brief(task.title)}: ${describeTaskState({ ...task, outcome, endedBy })}`, 'cyan')
        );
      }
      case 'settings.changed':
        return screen.note(`· ${describeSettings(event.change)}`);
      case 'session.attached': {
        const { turns, tasksEnded, costUsd } = event.absence;
        const ran = `${plural(turns, 'turn')} ran and ${plural(tasksEnded, 'task')} ended, for ${formatCost(costUsd)}`;
        return screen.note(`· While no server was up, ${ran}`);
      }
      case 'notice':
        return screen.note(`· ${event.text}`, event.kind === 'error' || event.kind === 'warning' ? 'yellow' : 'dim');
    }
  };
}
