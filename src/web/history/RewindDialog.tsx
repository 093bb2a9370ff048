import { FileText } from 'lucide-react';
import { api } from '../connection/api.ts';
import { useSession } from '../connection/sessions.ts';
import { DiffStat } from '../content/DiffLines.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { plural } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { toast } from '../ui/toast.tsx';
import { useAction } from '../ui/useAction.ts';
import { useQuery } from '../ui/useQuery.ts';
import type { TurnAddress } from './actions.tsx';
import './history.css';

export function RewindDialog({ turn, onClose }: { turn: TurnAddress; onClose(): void }) {
  const cwd = useSession(turn.sessionId)?.settings.cwd;
  const preview = useQuery((signal) => api.rewindFiles({ ...turn, preview: true }, { signal }), [turn]);
  const { busy, error = preview.error?.message, run } = useAction();
  const files = preview.data?.files ?? [];
  const rewind = async () => {
    await api.rewindFiles(turn);
    toast(`Rewound ${plural(files.length, 'file')}.`);
    onClose();
  };
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" disabled={busy || files.length === 0} onClick={() => run(rewind)}>
        Rewind
      </Button>
    </>
  );
  return (
    <Dialog title="Rewind files to before this message?" onClose={onClose} actions={actions}>
      {preview.loading && <p className="muted">Working out what would change…</p>}
      {preview.data && files.length === 0 && <p>The agent has edited no files since then.</p>}
      {preview.data && files.length > 0 && (
        <>
          <p>
            These files go back to how they were, and any later edits of your own in them are lost too. The conversation
            stays, and so does what commands changed in other files.
          </p>
          <div className="sheet">
            <div className="sheet-title">
              {plural(files.length, 'file')}
              <DiffStat {...preview.data} />
            </div>
            <ul className="rewound-files">
              {files.map((path) => (
                <li key={path} className="row">
                  <FileText aria-hidden className="muted" />
                  {path.startsWith(`${cwd}/`) ? path.replace(`${cwd}/`, '') : path}
                </li>
              ))}
            </ul>
          </div>
        </>
      )}
      {error && <Notice>{error}</Notice>}
    </Dialog>
  );
}
