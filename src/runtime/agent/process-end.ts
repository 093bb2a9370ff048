import { stripVTControlCharacters } from 'node:util';
import type { Link } from '../../agents/adapter.ts';
import { endTurn } from '../../agents/turns.ts';
import type { Exit } from '../../process/run-folder.ts';
import { agentTasks, goesNext, hasWork } from '../../protocol/status.ts';
import type { Run } from '../session/records.ts';

const STDERR_SHOWN = 600;

export function describeExit(agentName: string, exit: Exit | undefined): string {
  if (!exit) return `${agentName} is gone: the machine restarted, or its process was killed.`;
  const how = exit.signal ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`;
  const lastWords = stripVTControlCharacters(exit.stderr).trim().slice(-STDERR_SHOWN);
  return lastWords ? `${agentName} ${how}: ${lastWords}` : `${agentName} ${how}.`;
}

/** Closes, once, everything that lived in a process that has ended. `ending` says why, if Holdfast asked for it. */
export function closeWhatWasOpen(link: Link<unknown>, ending: Run['ending'], exitCause: string): void {
  const { state } = link;
  const reason = ending ? 'The agent was stopped.' : exitCause;
  const lostWork = !ending && hasWork(state);

  for (const { id } of state.requests) link.emit({ type: 'request.closed', requestId: id, reason });
  endTurn(
    link,
    ending ? { status: 'interrupted' } : { status: 'failed', error: { code: 'agent_failed', message: reason } },
  );
  for (const { id } of agentTasks(state)) {
    const end = ending
      ? ({ outcome: 'stopped', endedBy: 'user' } as const)
      : ({ outcome: 'lost', endedBy: 'agent_exit', summary: reason } as const);
    link.emit({ type: 'task.ended', taskId: id, ...end, wakes: false });
  }
  for (const message of state.messages) {
    const wouldFollow = lostWork && goesNext(message);
    if (message.state === 'sent' || wouldFollow) link.emit({ type: 'message.held', messageId: message.id, reason });
  }
  link.emit({ type: 'process.ended', reason: ending ?? 'exited', detail: ending ? undefined : exitCause });
  if (lostWork) link.emit({ type: 'session.updated', change: { unread: true } });
}
