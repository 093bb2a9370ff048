import { useEffect, useRef, useState } from 'react';
import { Button } from '../ui/Button.tsx';
import { pressed } from '../ui/keys.ts';
import { useIsTouch } from '../ui/useMedia.ts';
import { insertIntoDraft } from './drafts.ts';

interface QueuedEditorProps {
  sessionId: string;
  original: string;
  onSave(text: string): void;
  onCancel(): void;
}

const putCaretAtEnd = (field: HTMLTextAreaElement | null) =>
  field?.setSelectionRange(field.value.length, field.value.length);

export function QueuedEditor({ sessionId, original, onSave, onCancel }: QueuedEditorProps) {
  const [text, setText] = useState(original);
  const isTouch = useIsTouch();
  const unsaved = useRef<string>(undefined);
  // The agent may take the message while it is being edited. The edit then moves to the draft.
  useEffect(
    () => () => {
      if (unsaved.current && unsaved.current !== original) insertIntoDraft(sessionId, unsaved.current);
    },
    [sessionId, original],
  );

  function finish(keep: boolean) {
    unsaved.current = undefined;
    if (keep) onSave(text);
    else onCancel();
  }

  return (
    <li className="queued-editor">
      <textarea
        className="input"
        aria-label="Queued text"
        rows={3}
        // biome-ignore lint/a11y/noAutofocus: a person has just asked to edit it
        autoFocus
        value={text}
        ref={putCaretAtEnd}
        onChange={({ target }) => {
          setText(target.value);
          unsaved.current = target.value;
        }}
        onKeyDown={(event) => {
          const key = (isTouch ? ['Escape'] : ['Enter', 'Escape']).find((keys) => pressed(event.nativeEvent, keys));
          if (!key) return;
          event.preventDefault();
          finish(key === 'Enter');
        }}
      />
      <Button onClick={() => finish(false)}>Cancel</Button>
      <Button variant="primary" onClick={() => finish(true)}>
        Save
      </Button>
    </li>
  );
}
