import { AlarmClock, ArrowUp, CirclePause, ListEnd, Pencil, X } from 'lucide-react';
import { useState } from 'react';
import type { WaitingMessage } from '../../protocol/messages.ts';
import type { Session } from '../../protocol/session.ts';
import { isReplying } from '../../protocol/status.ts';
import { api } from '../connection/api.ts';
import { IconButton } from '../ui/Button.tsx';
import { formatTime, plural } from '../ui/format.ts';
import { toastError } from '../ui/toast.tsx';
import { focusComposer, insertIntoDraft } from './drafts.ts';
import { QueuedEditor } from './QueuedEditor.tsx';

/** The transcript shows the messages that are already with the agent. */
export function Queue({ session }: { session: Session }) {
  const waiting = session.messages.filter(({ state }) => state !== 'sent');
  if (waiting.length === 0) return null;
  const isOnItsWay = waiting.length === 1 && session.status === 'working' && !isReplying(session);
  return (
    <section className="queue panel" aria-label="Queued messages" data-brief={isOnItsWay || undefined}>
      <ul className="queue-list">
        {waiting.map((message) => (
          <Waiting key={message.id} sessionId={session.id} message={message} />
        ))}
      </ul>
    </section>
  );
}

function lookOf({ state, sendAt }: WaitingMessage) {
  if (state === 'held') return { Icon: CirclePause, label: 'Held', tone: 'warning' };
  return sendAt ? { Icon: AlarmClock, label: `Sends ${formatTime(sendAt)}` } : { Icon: ListEnd, label: 'Queued' };
}

function Waiting({ sessionId, message }: { sessionId: string; message: WaitingMessage }) {
  const [editing, setEditing] = useState<string>();
  const address = { sessionId, messageId: message.id };
  const { Icon, label, tone } = lookOf(message);
  const { preview, attachments, reason } = message;

  function stopEditing() {
    setEditing(undefined);
    focusComposer();
  }

  async function save(text: string) {
    try {
      await api.editMessage({ ...address, text });
    } catch (error) {
      toastError(error);
      insertIntoDraft(sessionId, text);
    }
    stopEditing();
  }

  const edit = () => api.getMessage(address).then(({ text }) => setEditing(text), toastError);

  if (editing !== undefined) {
    return <QueuedEditor sessionId={sessionId} original={editing} onSave={save} onCancel={stopEditing} />;
  }
  return (
    <li className="queued" data-tone={tone}>
      <div className="row">
        <Icon aria-hidden />
        <span className="truncate grow" title={preview}>
          {preview}
        </span>
        {attachments.length > 0 && <span className="badge">{plural(attachments.length, 'file')}</span>}
        <span className="queued-state">{label}</span>
        <span className="queued-actions">
          <IconButton icon={Pencil} label="Edit" onClick={edit} />
          <IconButton icon={ArrowUp} label="Send now" onClick={() => api.sendMessageNow(address).catch(toastError)} />
          <IconButton icon={X} label="Remove" onClick={() => api.removeMessage(address).catch(toastError)} />
        </span>
      </div>
      {reason && <p className="field-hint">{reason}</p>}
    </li>
  );
}
