import { type KeyboardEvent, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Offer } from '../../protocol/agents.ts';
import { pressed } from '../ui/keys.ts';
import { Listbox } from '../ui/Listbox.tsx';
import { useIsTouch } from '../ui/useMedia.ts';
import { COMPOSER_ID } from './drafts.ts';
import { complete, type Mention, mentionAt } from './mentions.ts';
import { useCompletions } from './useCompletions.ts';

/** The field grows with a hidden copy of its text, and this much of that is enough to reach its full height. */
const SIZING_CHARACTERS = 3000;

interface MessageFieldProps {
  sessionId: string;
  text: string;
  placeholder: string;
  commands: Offer['commands'];
  onChange(text: string): void;
  onFiles(files: File[]): void;
  /** `other` asks for the delivery that is not the default. */
  onSend(other: boolean): void;
}

export function MessageField({ sessionId, text, placeholder, commands, onChange, onFiles, onSend }: MessageFieldProps) {
  const field = useRef<HTMLTextAreaElement>(null);
  const [typed, setTyped] = useState<Mention>();
  const isTouch = useIsTouch();
  const mention = text ? typed : undefined;
  const list = useCompletions(sessionId, mention, commands, (name) => {
    if (!mention) return;
    const completed = complete(text, mention, name);
    flushSync(() => {
      onChange(completed.text);
      setTyped(undefined);
    });
    field.current?.setSelectionRange(completed.caret, completed.caret);
  });

  function onKeyDown(event: KeyboardEvent) {
    const is = (keys: string) => pressed(event.nativeEvent, keys);
    const isTypedOut = mention?.sign === '/' && list.options[list.index]?.key === mention.query;
    if (list.onKeyDown(event, isTypedOut ? ['Tab'] : ['Tab', 'Enter'])) return;
    if (is('Escape') && list.options.length > 0) setTyped(undefined);
    // A phone's keyboard has no Shift+Enter, so there Enter makes a new line.
    else if (is('Mod+Enter') || (is('Enter') && !isTouch)) onSend(is('Mod+Enter'));
    else return;
    event.preventDefault();
  }

  return (
    <div className="message-field" data-text={text.slice(0, SIZING_CHARACTERS)}>
      <Listbox list={list} label={mention?.sign === '@' ? 'Files' : 'Commands'} className="popup completions" />
      <textarea
        {...list.fieldProps}
        ref={field}
        id={COMPOSER_ID}
        aria-label="Message"
        rows={1}
        // biome-ignore lint/a11y/noAutofocus: writing is what a session is opened for
        autoFocus={!isTouch}
        placeholder={placeholder}
        value={text}
        onChange={({ target: { value, selectionStart } }) => {
          onChange(value);
          setTyped(mentionAt(value, selectionStart));
        }}
        onSelect={({ currentTarget: { value, selectionStart } }) => {
          setTyped((last) => last && mentionAt(value, selectionStart));
        }}
        onBlur={() => setTyped(undefined)}
        onKeyDown={onKeyDown}
        onPaste={(event) => {
          const { files, types } = event.clipboardData;
          // Office programs copy a picture of the text along with the text.
          if (files.length === 0 || (types.includes('text/html') && types.includes('text/plain'))) return;
          event.preventDefault();
          onFiles([...files]);
        }}
      />
    </div>
  );
}
