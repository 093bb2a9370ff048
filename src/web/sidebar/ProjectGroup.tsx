import { ChevronDown, ChevronRight, Plus } from 'lucide-react';
import { useState } from 'react';
import { navigate } from '../connection/router.ts';
import { HostBadge } from '../hosts/HostBadge.tsx';
import { IconButton } from '../ui/Button.tsx';
import { baseName } from '../ui/format.ts';
import { createSavedStore, useStore } from '../ui/store.ts';
import { isActive, type Project } from './projects.ts';
import { SessionRow } from './SessionRow.tsx';

const FIRST_SHOWN = 8;
const MORE_SHOWN = 50;
/** Unread sessions show beyond the limit, but hundreds of rows would hold up every load. */
const UNREAD_SHOWN = 30;
const foldedProjects = createSavedStore<string[]>('folded-projects', []);

export function ProjectGroup({ project, currentId }: { project: Project; currentId?: string }) {
  const { key, folder, host, sessions } = project;
  const allFolded = useStore(foldedProjects);
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const folded = allFolded.includes(key);
  const unread = sessions.filter((session) => session.unread);
  const listed = new Set([...sessions.slice(0, folded ? 0 : limit), ...unread.slice(0, limit + UNREAD_SHOWN)]);
  const shown = sessions.filter((session) => listed.has(session) || isActive(session) || session.id === currentId);
  const name = baseName(folder);

  return (
    <div className="project">
      <div className="project-heading">
        <button
          type="button"
          className="row grow"
          title={folder}
          aria-expanded={!folded}
          onClick={() => foldedProjects.set(folded ? allFolded.filter((other) => other !== key) : [...allFolded, key])}
        >
          <span className="truncate">{name}</span>
          <HostBadge name={host} />
          {folded ? <ChevronRight aria-hidden /> : <ChevronDown aria-hidden className="on-hover" />}
        </button>
        <IconButton
          icon={Plus}
          className="on-hover"
          label={`New session in ${name}`}
          onClick={() => navigate(`/?${new URLSearchParams({ folder, ...(host && { host }) })}`)}
        />
      </div>
      <ul className="project-sessions" aria-label={name}>
        {shown.map((session) => (
          <SessionRow key={session.id} session={session} current={session.id === currentId} />
        ))}
      </ul>
      {!folded && shown.length < sessions.length && (
        <button type="button" className="sidebar-row sidebar-more" onClick={() => setLimit(limit + MORE_SHOWN)}>
          Show {Math.min(MORE_SHOWN, sessions.length - shown.length)} more
        </button>
      )}
    </div>
  );
}
