import { Pencil, Undo2 } from 'lucide-react';
import { type ReactNode, use } from 'react';
import type { Attachment } from '../../protocol/messages.ts';
import type { ItemOf } from '../../protocol/transcript-items.ts';
import { CopyButton } from '../content/CopyButton.tsx';
import { editAndResend, rewindFiles } from '../history/actions.tsx';
import { IconButton } from '../ui/Button.tsx';
import { formatTime } from '../ui/format.ts';
import { ReadingContext, useOpen } from './context.ts';
import { AttachedFile } from './Pictures.tsx';

const FOLDED = { characters: 1500, lines: 16 };
/** Laying out more than this would hold up the page. Copying gives all of it. */
const MOST_CHARACTERS = 200_000;

const startOf = (text: string) => text.slice(0, FOLDED.characters).split('\n', FOLDED.lines).join('\n');

interface BubbleProps {
  text: string;
  attachments: Attachment[];
  actions?: ReactNode;
  children?: ReactNode;
}

function Bubble({ text, attachments, actions, children }: BubbleProps) {
  return (
    <div className="message">
      {attachments.length > 0 && (
        <div className="pictures">
          {attachments.map((attachment) => (
            <AttachedFile key={attachment.id} attachment={attachment} />
          ))}
        </div>
      )}
      {text && (
        <div className="message-bubble">
          <span className="visually-hidden">You: </span>
          {text}
          {children}
        </div>
      )}
      <div className="entry-actions">{actions}</div>
    </div>
  );
}

/** A message that the agent has been sent and has not taken yet. */
export const SentMessage = ({ text, attachments }: BubbleProps) => (
  <Bubble text={startOf(text)} attachments={attachments} />
);

export function MessageRow({ item }: { item: ItemOf<'message'> }) {
  const { sessionId, offer } = use(ReadingContext);
  const [open, toggle] = useOpen(item);
  const { text, attachments, opens: turnId } = item;
  const start = startOf(text);
  const shown = open ? text.slice(0, MOST_CHARACTERS) : start;
  const actions = (
    <>
      <time>{formatTime(item.at)}</time>
      <CopyButton text={text} label="Copy message" />
      {turnId && offer?.capabilities.fork && (
        <IconButton
          icon={Pencil}
          label="Edit and send again"
          onClick={() => editAndResend({ sessionId, turnId }, item)}
        />
      )}
      {turnId && offer?.capabilities.rewindFiles && (
        <IconButton icon={Undo2} label="Rewind files to here" onClick={() => rewindFiles({ sessionId, turnId })} />
      )}
    </>
  );
  return (
    <Bubble text={shown === text ? text : `${shown}…`} attachments={attachments} actions={actions}>
      {start !== text && (
        <button type="button" className="text-button" aria-expanded={open} onClick={toggle}>
          {open ? 'Show less' : 'Show more'}
        </button>
      )}
    </Bubble>
  );
}
