import { useState } from 'react';
import type { Attachment } from '../../protocol/messages.ts';
import type { ItemOf } from '../../protocol/transcript-items.ts';
import { editDraft } from '../composer/drafts.ts';
import { sendDraft } from '../composer/send.ts';
import { api } from '../connection/api.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { pressed } from '../ui/keys.ts';
import { Notice } from '../ui/Notice.tsx';
import { toastError } from '../ui/toast.tsx';
import { useAction } from '../ui/useAction.ts';
import { goTo, type TurnAddress } from './actions.tsx';

async function copyAttachment({ id, name, mediaType }: Attachment, from: string, to: string): Promise<Attachment> {
  const { data } = await api.getAttachment({ sessionId: from, attachmentId: id });
  return api.addAttachment({ sessionId: to, name, mediaType, data });
}

/** Once the fork exists, a message that cannot be sent waits in its composer. */
async function sendInFork(turn: TurnAddress, text: string, originals: Attachment[]) {
  const fork = await api.forkSession({ ...turn, at: 'before' });
  goTo(fork);
  editDraft(fork.id, { text });
  try {
    const attachments = await Promise.all(originals.map((each) => copyAttachment(each, turn.sessionId, fork.id)));
    editDraft(fork.id, { attachments });
    sendDraft(fork.id);
  } catch (error) {
    toastError(error);
  }
}

interface EditDialogProps {
  turn: TurnAddress;
  message: ItemOf<'message'>;
  onClose(): void;
}

export function EditDialog({ turn, message, onClose }: EditDialogProps) {
  const [text, setText] = useState(message.text);
  const { busy, error, run } = useAction();
  const isEmpty = !text.trim() && message.attachments.length === 0;
  const send = () => isEmpty || run(() => sendInFork(turn, text, message.attachments).then(onClose));
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={busy || isEmpty} onClick={send}>
        Send in a new session
      </Button>
    </>
  );
  return (
    <Dialog title="Edit and send again" onClose={onClose} actions={actions} wide>
      <Field
        label="Your message"
        hint="The new session has the conversation up to this message. This one goes on, and files stay as they are now."
      >
        {(control) => (
          <textarea
            {...control}
            rows={7}
            value={text}
            onChange={({ target }) => setText(target.value)}
            onKeyDown={({ nativeEvent }) => pressed(nativeEvent, 'Mod+Enter') && send()}
          />
        )}
      </Field>
      {error && <Notice>{error}</Notice>}
    </Dialog>
  );
}
