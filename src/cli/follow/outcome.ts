import { HoldfastError } from '../../protocol/errors.ts';
import type { SessionEvent } from '../../protocol/events.ts';
import type { TurnError } from '../../protocol/turns.ts';

export const turnFailure = (error?: TurnError): HoldfastError =>
  new HoldfastError(error?.code ?? 'agent_failed', error?.message ?? 'The turn failed.');

/** The failure that an event tells of, for a command that must then exit non-zero. */
export function failureIn(event: SessionEvent): HoldfastError | undefined {
  if (event.type === 'turn.ended' && event.status === 'failed') return turnFailure(event.error);
  if (event.type !== 'task.ended' || event.endedBy !== 'agent_exit') return undefined;
  return new HoldfastError('agent_failed', 'The agent exited, and its background work was lost.');
}
