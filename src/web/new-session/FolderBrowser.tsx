import { CornerLeftUp, Folder } from 'lucide-react';
import { useState } from 'react';
import { api } from '../connection/api.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { VERBATIM } from '../ui/Field.tsx';
import { formatKeys, pressed } from '../ui/keys.ts';
import { Listbox, useListbox } from '../ui/Listbox.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useQuery } from '../ui/useQuery.ts';

const MOST_SHOWN = 200;

interface FolderBrowserProps {
  host?: string;
  start: string;
  onChoose(path: string): void;
  onClose(): void;
}

const inside = (path: string) => (path.endsWith('/') ? path : `${path}/`);

/** What is typed up to the last slash is the folder in view, and the rest narrows its list. */
export function FolderBrowser({ host, start, onChoose, onClose }: FolderBrowserProps) {
  const [typed, setTyped] = useState(inside(start || '~'));
  const cut = typed.lastIndexOf('/') + 1;
  const [path, filter] = [typed.slice(0, cut) || undefined, typed.slice(cut)];
  const { data, error, loading } = useQuery((signal) => api.getFolder({ host, path }, { signal }), [host, path]);
  const folder = loading ? undefined : data;

  const matches = (name: string) =>
    name.toLowerCase().includes(filter.toLowerCase()) && (filter.startsWith('.') || !name.startsWith('.'));
  const option = (icon: typeof Folder, label: string, to: string) => ({
    key: to,
    icon,
    label,
    choose: () => setTyped(inside(to)),
  });
  const names = folder?.folders.filter(matches).slice(0, MOST_SHOWN) ?? [];
  const options = folder ? names.map((name) => option(Folder, name, inside(folder.path) + name)) : [];
  if (folder?.parent && !filter) options.unshift(option(CornerLeftUp, 'Parent folder', folder.parent));
  const list = useListbox(options, typed);

  function choose() {
    if (!folder) return;
    onChoose(folder.folders.includes(filter) ? inside(folder.path) + filter : folder.path);
    onClose();
  }

  const actions = (
    <Button variant="primary" disabled={!folder} title={formatKeys('Mod+Enter')} onClick={choose}>
      Use this folder
    </Button>
  );
  return (
    <Dialog title="Choose a folder" onClose={onClose} actions={actions}>
      <input
        {...VERBATIM}
        {...list.fieldProps}
        className="input"
        aria-label="Path"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => (pressed(event.nativeEvent, 'Mod+Enter') ? choose() : list.onKeyDown(event))}
      />
      <div className="folder-list">
        {error ? <Notice>{error.message}</Notice> : <Listbox list={list} label="Folders" className="folder-options" />}
      </div>
    </Dialog>
  );
}
