import './commands.css';
import { MessageSquare, Search } from 'lucide-react';
import { useState } from 'react';
import type { Session } from '../../protocol/session.ts';
import { navigate, sessionPath } from '../connection/router.ts';
import { currentSession, sessions } from '../connection/sessions.ts';
import { useMatches } from '../history/search.tsx';
import { HostBadge } from '../hosts/HostBadge.tsx';
import { projectFolderOf, titleOf } from '../session/labels.ts';
import { StatusIcon, StatusNote } from '../session/Status.tsx';
import { Modal } from '../ui/Dialog.tsx';
import { VERBATIM } from '../ui/Field.tsx';
import { baseName } from '../ui/format.ts';
import { formatKeys, pressed } from '../ui/keys.ts';
import { Listbox, type Option, useListbox } from '../ui/Listbox.tsx';
import { type Command, pageCommands } from './page-commands.tsx';
import { commandsFor } from './session-commands.tsx';

const SESSIONS_SHOWN = { atFirst: 5, searching: 12 };

const sessionOption = (session: Session): Option => ({
  key: session.id,
  group: 'Sessions',
  icon: MessageSquare,
  label: titleOf(session),
  detail: baseName(projectFolderOf(session)),
  aside: (
    <>
      <HostBadge name={session.host} />
      <StatusNote session={session} />
      {session.status === 'working' && <StatusIcon session={session} />}
    </>
  ),
  choose: () => navigate(sessionPath(session.id)),
});

const commandOption = (group: string, { label, icon, keys, run }: Command): Option => ({
  key: label,
  group,
  icon,
  label,
  aside: keys && <kbd>{formatKeys(keys)}</kbd>,
  choose: run,
});

function optionsFor(query: string): Option[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const fitting = (group: string, commands: Command[]) =>
    commands.filter(({ label }) => fits(label)).map((command) => commandOption(group, command));
  const current = currentSession();
  const found = [...sessions.get().values()]
    .filter((session) => words.length > 0 || (session !== current && !session.archived))
    .filter((session) => fits(`${titleOf(session)} ${baseName(projectFolderOf(session))} ${session.host ?? ''}`))
    .sort((a, b) => b.updatedAt - a.updatedAt)
    .slice(0, words.length > 0 ? SESSIONS_SHOWN.searching : SESSIONS_SHOWN.atFirst);
  return [
    ...found.map(sessionOption),
    ...fitting(
      'Commands',
      Object.values(pageCommands).filter((command) => command !== pageCommands.palette),
    ),
    ...fitting('This session', current ? commandsFor(current) : []),
  ];
}

export function Palette({ onClose }: { onClose(): void }) {
  const [query, setQuery] = useState('');
  const { matches, searching, error } = useMatches(query);
  const options = [...optionsFor(query), ...matches].map((option) => ({
    ...option,
    choose() {
      onClose();
      // Closing gives the focus back to where it was, and the choice may want it elsewhere.
      setTimeout(option.choose);
    },
  }));
  const list = useListbox(options, query);

  return (
    <Modal className="dialog palette" data-wide aria-label="Search and commands" onClose={onClose}>
      <div className="palette-field row">
        <Search aria-hidden />
        <input
          {...VERBATIM}
          {...list.fieldProps}
          className="grow"
          aria-label="Search"
          placeholder="Search sessions, conversations and commands"
          // biome-ignore lint/a11y/noAutofocus: the first keys come before a dialog would move the focus
          autoFocus
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={(event) => {
            if (list.onKeyDown(event) || !pressed(event.nativeEvent, pageCommands.palette.keys)) return;
            event.preventDefault();
            onClose();
          }}
        />
      </div>
      <Listbox list={list} label="Results" className="palette-results" />
      {(options.length === 0 || error) && (
        <p className="palette-note muted" role="status">
          {error?.message ?? (searching ? 'Searching…' : 'Nothing matches.')}
        </p>
      )}
    </Modal>
  );
}
