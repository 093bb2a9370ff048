import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { createPortal } from 'react-dom';
import { messageOf } from '../../protocol/errors.ts';
import { IconButton } from './Button.tsx';
import { Sentence } from './Sentence.tsx';
import { createStore, useStore } from './store.ts';

interface Toast {
  text: string;
  failed: boolean;
}

const MOST_SHOWN = 3;
const toasts = createStore<Toast[]>([]);

const dismiss = (gone: Toast) => toasts.set(toasts.get().filter((shown) => shown !== gone));

function show(added: Toast, forMs: number) {
  toasts.set([...toasts.get().filter(({ text }) => text !== added.text), added].slice(-MOST_SHOWN));
  setTimeout(() => dismiss(added), forMs);
}

export const toast = (text: string): void => show({ text, failed: false }, 4000);

/** Made for `.catch(toastError)`. */
export const toastError = (error: unknown): void => show({ text: messageOf(error), failed: true }, 15_000);

export function Toasts() {
  return createPortal(
    <section className="toasts" aria-label="Notices" aria-live="polite">
      {useStore(toasts).map((shown) => (
        <div key={shown.text} className="toast" data-tone={shown.failed ? 'danger' : 'accent'}>
          {shown.failed ? <CircleAlert aria-hidden /> : <CircleCheck aria-hidden />}
          <p>
            <Sentence text={shown.text} />
          </p>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(shown)} />
        </div>
      ))}
    </section>,
    document.body,
  );
}
