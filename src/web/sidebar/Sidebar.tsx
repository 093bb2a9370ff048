import './sidebar.css';
import { Archive, Bell, Layers, PanelLeft } from 'lucide-react';
import { useState } from 'react';
import icon from '../app/icon.svg';
import { notificationPermission, turnOnNotifications } from '../attention/attention.ts';
import { type Command, pageCommands } from '../commands/page-commands.tsx';
import { linkTo, useRoute } from '../connection/router.ts';
import { sessions } from '../connection/sessions.ts';
import { IconButton } from '../ui/Button.tsx';
import { plural } from '../ui/format.ts';
import { formatKeys } from '../ui/keys.ts';
import { useStore } from '../ui/store.ts';
import { ProjectGroup } from './ProjectGroup.tsx';
import { groupByProject, isListed } from './projects.ts';

export function Sidebar() {
  const all = [...useStore(sessions).values()];
  const route = useRoute();
  const [withArchived, setWithArchived] = useState(false);
  const currentId = route.view === 'session' ? route.sessionId : undefined;
  const shown = all.filter((session) => withArchived || isListed(session) || session.id === currentId);
  const tasks = all.flatMap((session) => session.tasks).length;
  const requests = all.flatMap((session) => session.requests).length;
  const mayAskToNotify = useStore(notificationPermission) === 'default';
  const { newSession, palette, sidebar, agents, machines, shortcuts, preferences } = pageCommands;

  return (
    <nav className="sidebar" aria-label="Sessions">
      <div className="sidebar-brand">
        <img src={icon} alt="" width={20} height={20} />
        <span className="grow">Holdfast</span>
        <IconButton icon={PanelLeft} label="Hide sidebar" onClick={sidebar.run} />
      </div>
      <div className="sidebar-links">
        <CommandRow command={newSession} current={route.view === 'new'} />
        <CommandRow command={palette} />
        <a className="sidebar-row" aria-current={route.view === 'work' ? 'page' : undefined} {...linkTo('/work')}>
          <Layers aria-hidden />
          <span className="grow">All work</span>
          {requests > 0 && (
            <span className="badge" data-tone="warning">
              {requests} waiting
            </span>
          )}
          {tasks > 0 && <span className="sidebar-note">{plural(tasks, 'task')}</span>}
        </a>
      </div>
      <div className="sidebar-projects">
        {groupByProject(shown).map((project) => (
          <ProjectGroup key={project.key} project={project} currentId={currentId} />
        ))}
        {shown.length === 0 && <p className="sidebar-empty">Your sessions will be listed here, by project.</p>}
      </div>
      <div className="sidebar-footer">
        {[preferences, agents, machines, shortcuts].map(({ label, icon, run }) => (
          <IconButton key={label} icon={icon} label={label} onClick={run} />
        ))}
        <span className="grow" />
        {mayAskToNotify && <IconButton icon={Bell} label="Turn on notifications" onClick={turnOnNotifications} />}
        {all.some((session) => session.archived) && (
          <IconButton
            icon={Archive}
            label="Show archived sessions"
            aria-pressed={withArchived}
            onClick={() => setWithArchived(!withArchived)}
          />
        )}
      </div>
    </nav>
  );
}

function CommandRow({ command: { icon: Icon, label, keys, run }, current }: { command: Command; current?: boolean }) {
  return (
    <button type="button" className="sidebar-row" aria-current={current ? 'page' : undefined} onClick={run}>
      <Icon aria-hidden />
      <span className="grow">{label}</span>
      {keys && <kbd aria-hidden>{formatKeys(keys)}</kbd>}
    </button>
  );
}
