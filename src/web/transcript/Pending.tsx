import { byId } from '../../protocol/fold.ts';
import type { Session } from '../../protocol/session.ts';
import { isReplying } from '../../protocol/status.ts';
import { useSends } from '../composer/send.ts';
import { Elapsed } from '../ui/Elapsed.tsx';
import { SentMessage } from './MessageRow.tsx';

/** What is not in the log yet: that the agent is at work, and the messages on their way to it. */
export function Pending({ session }: { session: Session }) {
  const { messages, turn, status } = session;
  // During a reply they may be bound for the queue.
  const sends = useSends(session.id).filter(({ id }) => !isReplying(session) && !byId(messages, id));
  const onTheirWay = [
    ...messages.filter(({ state }) => state === 'sent').map((message) => ({ ...message, text: message.preview })),
    ...sends.map(({ id, draft }) => ({ id, ...draft })),
  ];
  const working = (status === 'working' || sends.length > 0) && (
    <div className="entry">
      <p className="aside working">
        <span className="dot" data-tone="info" />
        {status === 'working' ? 'Working' : 'Sending'} {turn && <Elapsed since={turn.startedAt} />}
      </p>
    </div>
  );
  return (
    <>
      {turn && working}
      {onTheirWay.map(({ id, text, attachments }) => (
        <div key={id} className="entry" data-kind="message" data-waiting={turn ? '' : undefined}>
          <SentMessage text={text} attachments={attachments} />
        </div>
      ))}
      {!turn && working}
    </>
  );
}
