import { HoldfastError } from '../../protocol/errors.ts';
import type { SessionEvent } from '../../protocol/events.ts';
import { byId } from '../../protocol/fold.ts';
import type { Session } from '../../protocol/session.ts';
import { suggest } from '../data-dir.ts';
import { shortId, type Target } from '../naming.ts';
import { tell } from '../output.ts';
import { describeTasks, follow } from './follow.ts';
import { failureIn } from './outcome.ts';

const OF_A_TURN = /^(turn\.|tool\.|text\.|thinking\.|message\.taken)/;

/** Streams the reply to a message that was sent after the target was looked up. It throws unless all went well. */
export async function followReply(target: Target, messageId: string, until: 'reply' | 'idle'): Promise<void> {
  let stage: 'unseen' | 'waiting' | 'taken' | 'answered' = 'unseen';
  let failure: HoldfastError | undefined;
  /** The start of a turn that is not yet known to take the message. */
  let opening: SessionEvent[] = [];

  function select(event: SessionEvent): SessionEvent[] {
    if (event.type === 'message.stored' && event.message.id === messageId) stage = 'waiting';
    if (event.type === 'message.taken' && event.messageId === messageId) stage = 'taken';
    if (stage !== 'taken' && !(stage === 'answered' && until === 'idle')) {
      if (event.type === 'turn.started') opening = [event];
      return OF_A_TURN.test(event.type) ? [] : [event];
    }
    failure ??= failureIn(event);
    if (event.type === 'turn.ended' && stage === 'taken') {
      stage = 'answered';
      if (event.status === 'interrupted') failure ??= new HoldfastError('conflict', 'The reply was interrupted.');
    }
    return [...opening.splice(0), event];
  }

  function isOver(session: Session): boolean {
    const message = byId(session.messages, messageId);
    if (stage === 'waiting' && (!message || message.state === 'held')) {
      const why = message ? `It is held. ${message.reason ?? ''}` : 'It was removed.';
      failure = new HoldfastError('conflict', `The agent did not take the message. ${why}`, { delivery: 'not_sent' });
      return true;
    }
    return stage === 'answered' && (until === 'reply' || session.status === 'idle' || !!failure);
  }

  const session = await follow(target, { messageId, select, isOver });
  const { command, api, sessionId } = target;
  const leftovers = session.tasks.filter(({ kind }) => kind === 'process').map(({ title }) => title);
  const running = [describeTasks(session), ...leftovers].filter(Boolean).join(', ');
  if (running) tell(`Still running: ${running}. See \`${suggest(command, 'tasks', shortId(session))}\`.`, 'dim');
  if (failure) throw failure;
  if (process.stdout.isTTY) await api.updateSession({ sessionId, unread: false });
}
