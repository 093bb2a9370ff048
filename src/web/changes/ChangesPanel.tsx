import { Columns2, GitBranch, RefreshCw, X } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { Session } from '../../protocol/session.ts';
import type { ChangedFile } from '../../protocol/workspace.ts';
import { insertIntoDraft } from '../composer/drafts.ts';
import { api } from '../connection/api.ts';
import { CopyButton } from '../content/CopyButton.tsx';
import { DiffStat } from '../content/DiffLines.tsx';
import { revealHidden } from '../content/hidden-characters.ts';
import { IconButton } from '../ui/Button.tsx';
import { VERBATIM } from '../ui/Field.tsx';
import { Notice } from '../ui/Notice.tsx';
import { createSavedStore, useStore } from '../ui/store.ts';
import { useIsNarrow } from '../ui/useMedia.ts';
import { useQuery } from '../ui/useQuery.ts';
import { DiffView } from './DiffView.tsx';
import { FileList } from './FileList.tsx';
import { useChanges } from './useChanges.ts';
import './changes.css';

const FILES_WORTH_A_FILTER = 12;

const prefersSplit = createSavedStore('splitDiffs', false);

const total = (files: ChangedFile[], count: 'additions' | 'deletions') =>
  files.reduce((sum, file) => sum + file[count], 0);

export function ChangesPanel({ session, onClose }: { session: Session; onClose(): void }) {
  const { data: changes, error, refresh } = useChanges(session);
  const [filter, setFilter] = useState('');
  const [chosen, setChosen] = useState<string>();
  const isNarrow = useIsNarrow();
  const split = useStore(prefersSplit) && !isNarrow;

  const all = useMemo(() => changes?.files ?? [], [changes]);
  const files = useMemo(
    () => all.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase())),
    [all, filter],
  );
  const shown = files.find(({ path }) => path === chosen) ?? files[0];
  // The file in view stays there when the agent changes one that sorts before it.
  if (shown && shown.path !== chosen) setChosen(shown.path);

  const quote = (text: string) => insertIntoDraft(session.id, text);
  const nothing = !changes?.root
    ? 'This folder is not in a git repository.'
    : all.length > 0
      ? 'No file matches.'
      : 'No changes yet.';

  return (
    <aside className="changes" aria-label="Changes" data-split={split || undefined}>
      <div className="changes-header">
        <h2>Changes</h2>
        {all.length > 0 && <span className="badge">{all.length.toLocaleString('en')}</span>}
        <DiffStat additions={total(all, 'additions')} deletions={total(all, 'deletions')} />
        <span className="row grow muted changes-branch">
          {changes?.branch && <GitBranch role="img" aria-label="Branch" />}
          <span className="truncate">{changes?.branch}</span>
        </span>
        {!isNarrow && (
          <IconButton
            icon={Columns2}
            label="Split view"
            aria-pressed={split}
            onClick={() => prefersSplit.set(!split)}
          />
        )}
        <IconButton icon={RefreshCw} label="Refresh" onClick={refresh} />
        <IconButton icon={X} label="Close changes" onClick={onClose} />
      </div>
      {error && <Notice>{error.message}</Notice>}
      {(all.length > FILES_WORTH_A_FILTER || filter) && (
        <input
          className="input"
          type="search"
          aria-label="Filter files"
          placeholder="Filter files"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
          {...VERBATIM}
        />
      )}
      {shown && <FileList files={files} shown={shown} onShow={({ path }) => setChosen(path)} />}
      {shown && <FileDiff key={shown.path} sessionId={session.id} file={shown} split={split} onQuote={quote} />}
      {!shown && !error && <p className="empty">{changes ? nothing : 'Loading…'}</p>}
    </aside>
  );
}

interface FileDiffProps {
  sessionId: string;
  /** A new object after each look at the folder, so the diff is fetched again. */
  file: ChangedFile;
  split: boolean;
  onQuote(text: string): void;
}

function FileDiff({ sessionId, file, ...view }: FileDiffProps) {
  const { path, oldPath, binary } = file;
  const { data, error } = useQuery(
    (signal) => api.getDiff({ sessionId, path, oldPath }, { signal }),
    [sessionId, file],
  );
  const nothing = binary ? 'A binary file.' : data?.tooLarge ? 'This diff is too large to show.' : 'No lines changed.';
  return (
    <>
      <div className="changes-file">
        <span className="grow">{revealHidden(oldPath ? `${oldPath} → ${path}` : path)}</span>
        <CopyButton text={path} label="Copy path" />
      </div>
      {error && <Notice>{error.message}</Notice>}
      {data &&
        (/^@@/m.test(data.patch) ? (
          <DiffView path={path} patch={data.patch} {...view} />
        ) : (
          <p className="empty">{nothing}</p>
        ))}
    </>
  );
}
