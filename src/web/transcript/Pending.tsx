import type { Session } from '../../protocol/session.ts';
import { Elapsed } from '../ui/Elapsed.tsx';
import { SentMessage } from './MessageRow.tsx';

/** What is not in the log yet: that the agent is at work, and the messages on their way to it. */
export function Pending({ session: { messages, turn, status } }: { session: Session }) {
  const working = status === 'working' && (
    <div className="entry">
      <p className="aside working">
        <span className="dot" data-tone="info" />
        Working {turn && <Elapsed since={turn.startedAt} />}
      </p>
    </div>
  );
  return (
    <>
      {turn && working}
      {messages
        .filter(({ state }) => state === 'sent')
        .map(({ id, preview, attachments }) => (
          <div key={id} className="entry" data-kind="message" data-waiting={turn ? '' : undefined}>
            <SentMessage text={preview} attachments={attachments} />
          </div>
        ))}
      {!turn && working}
    </>
  );
}
