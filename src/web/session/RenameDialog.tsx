import { useState } from 'react';
import type { Session } from '../../protocol/session.ts';
import { api } from '../connection/api.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useAction } from '../ui/useAction.ts';

export function RenameDialog({ session, onClose }: { session: Session; onClose(): void }) {
  const [title, setTitle] = useState(session.title);
  const { error, run } = useAction();
  return (
    <Dialog title="Rename session" onClose={onClose}>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          void run(() => api.updateSession({ sessionId: session.id, title }).then(onClose));
        }}
      >
        <input
          className="input"
          aria-label="Title"
          value={title}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setTitle(event.target.value)}
        />
        <Button type="submit" variant="primary" disabled={!title.trim()}>
          Rename
        </Button>
      </form>
      {error && <Notice>{error}</Notice>}
    </Dialog>
  );
}
