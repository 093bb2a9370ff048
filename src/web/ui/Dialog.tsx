import { Dialog as Base } from '@base-ui/react/dialog';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Boundary } from './Boundary.tsx';
import { Button, IconButton } from './Button.tsx';
import { createStore, useStore } from './store.ts';
import { toastError } from './toast.tsx';

interface DialogProps {
  title: string;
  onClose(): void;
  /** The buttons along the bottom. */
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

interface ModalProps extends Base.Popup.Props {
  onClose(): void;
  /** A click beside it does not close it, since it may hold what a person has typed. */
  firm?: boolean;
}

/** A dialog's behaviour with none of its looks. Open for as long as it is mounted. */
export function Modal({ onClose, firm, ...popup }: ModalProps) {
  return (
    <Base.Root open onOpenChange={onClose} disablePointerDismissal={firm}>
      <Base.Portal>
        <Base.Backdrop className="backdrop" />
        <Base.Popup {...popup} />
      </Base.Portal>
    </Base.Root>
  );
}

export function Dialog({ title, onClose, actions, wide, children }: DialogProps) {
  return (
    <Modal className="dialog" data-wide={wide || undefined} firm={!!actions} onClose={onClose}>
      <Base.Title className="dialog-title">{title}</Base.Title>
      <div className="dialog-body">{children}</div>
      {actions && <div className="dialog-actions">{actions}</div>}
      <IconButton className="dialog-close" icon={X} label="Close" onClick={onClose} />
    </Modal>
  );
}

const opened = createStore<{ key: number; kind: unknown; element: ReactNode }[]>([]);
let lastKey = 0;

/** Shows a dialog from anywhere, such as a menu that is about to unmount. One of a `kind` is open at a time. */
export function openDialog(render: (close: () => void) => ReactNode, kind: unknown = render): void {
  if (opened.get().some((dialog) => dialog.kind === kind)) return;
  const key = ++lastKey;
  const close = () => opened.set(opened.get().filter((dialog) => dialog.key !== key));
  opened.set([...opened.get(), { key, kind, element: render(close) }]);
}

/** Shows a dialog whose code is loaded when it is first asked for. */
export function openLazyDialog<Code>(
  loading: Promise<Code>,
  render: (code: Code, close: () => void) => ReactNode,
): void {
  loading.then(
    (code) => openDialog((close) => render(code, close), code),
    () => toastError('This part of the page could not be loaded. Reload, and try again.'),
  );
}

export function DialogHost() {
  return useStore(opened).map(({ key, element }) => <Boundary key={key}>{element}</Boundary>);
}

interface Choice<Value> {
  value: Value;
  label: string;
  variant?: 'primary' | 'danger';
}

/** Asks a person to pick one of a few actions. Cancelling gives undefined. */
export function ask<const Value>(question: {
  title: string;
  body: ReactNode;
  choices: Choice<Value>[];
  cancel?: string;
}): Promise<Value | undefined> {
  return new Promise((resolve) =>
    openDialog((close) => {
      const answer = (value?: Value) => {
        close();
        resolve(value);
      };
      const actions = (
        <>
          <Button onClick={() => answer()}>{question.cancel ?? 'Cancel'}</Button>
          {question.choices.map(({ value, label, variant }) => (
            <Button key={label} variant={variant} onClick={() => answer(value)}>
              {label}
            </Button>
          ))}
        </>
      );
      return (
        <Dialog title={question.title} onClose={() => answer()} actions={actions}>
          {question.body}
        </Dialog>
      );
    }),
  );
}
