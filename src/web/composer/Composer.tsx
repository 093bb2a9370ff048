import './composer.css';
import { ArrowUp, Paperclip, Square } from 'lucide-react';
import { useRef } from 'react';
import type { AgentInfo } from '../../protocol/agents.ts';
import type { Session } from '../../protocol/session.ts';
import { isReplying } from '../../protocol/status.ts';
import { api } from '../connection/api.ts';
import { interrupt } from '../session/actions.ts';
import { defaultDelivery } from '../settings/preferences.ts';
import { SessionPickers } from '../settings/SessionPickers.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { formatKeys } from '../ui/keys.ts';
import { useStore } from '../ui/store.ts';
import { useIsTouch } from '../ui/useMedia.ts';
import { Attachments } from './Attachments.tsx';
import { draftOf, editDraft, isEmpty } from './drafts.ts';
import { MessageField } from './MessageField.tsx';
import { SendFailure } from './SendFailure.tsx';
import { sendDraft } from './send.ts';
import { useFileDrop } from './useFileDrop.ts';
import { useUploads } from './useUploads.ts';

const PREPARE_EVERY_MS = 30_000;
const PROMPTS = { queue: 'Queue a follow-up', steer: 'Steer this reply' };
const VERBS = { queue: 'Queue', steer: 'Steer' };

export function Composer({ session, offer }: { session: Session; offer?: AgentInfo }) {
  const { id: sessionId, pid } = session;
  const draft = useStore(draftOf(sessionId));
  const { uploading, add } = useUploads(sessionId);
  const dropping = useFileDrop(add);
  const fileChooser = useRef<HTMLInputElement>(null);
  const preparedAt = useRef(0);

  const replying = isReplying(session);
  const canSteer = offer?.capabilities.steer !== false;
  const [delivery, otherDelivery] = useDeliveries(canSteer);
  const canSend = !isEmpty(draft) && uploading.length === 0;
  const hint = useIsTouch() || !canSteer ? '' : `, or ${otherDelivery} with ${formatKeys('Mod+Enter')}`;

  function type(text: string) {
    editDraft(sessionId, { text });
    if (pid !== null || Date.now() - preparedAt.current < PREPARE_EVERY_MS) return;
    preparedAt.current = Date.now();
    // Only a head start: whatever is wrong, the send will say so.
    api.prepareSession({ sessionId }).catch(() => {});
  }

  function send(other: boolean) {
    if (canSend) sendDraft(sessionId, other ? otherDelivery : delivery);
  }

  return (
    <>
      <SendFailure session={session} draft={draft} />
      <div className="composer" data-dropping={dropping || undefined}>
        <Attachments
          sessionId={sessionId}
          attachments={draft.attachments}
          uploading={uploading}
          onRemove={(gone) => editDraft(sessionId, { attachments: draft.attachments.filter((one) => one !== gone) })}
        />
        <MessageField
          sessionId={sessionId}
          text={draft.text}
          placeholder={replying ? PROMPTS[delivery] + hint : 'Write a message, / for commands, @ for files'}
          commands={offer?.commands ?? []}
          onChange={type}
          onFiles={add}
          onSend={send}
        />
        <div className="composer-bar">
          <IconButton icon={Paperclip} label="Attach files" onClick={() => fileChooser.current?.click()} />
          <input
            ref={fileChooser}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              void add([...(target.files ?? [])]);
              target.value = '';
            }}
          />
          {offer && <SessionPickers session={session} offer={offer} />}
          <span className="grow" />
          {replying && (
            <Button
              icon={Square}
              className="stop-reply"
              aria-label="Stop reply"
              title="End this reply (Esc). Background tasks go on."
              onClick={() => interrupt(session)}
            >
              <span>Stop reply</span>
            </Button>
          )}
          <IconButton
            icon={ArrowUp}
            variant="primary"
            label={replying ? VERBS[delivery] : 'Send'}
            disabled={!canSend}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => send(false)}
          />
        </div>
      </div>
    </>
  );
}

/** What Enter does during a reply, and what it does with the modifier key. */
function useDeliveries(canSteer: boolean) {
  const prefersSteer = useStore(defaultDelivery) === 'steer' && canSteer;
  return prefersSteer ? (['steer', 'queue'] as const) : (['queue', 'steer'] as const);
}
