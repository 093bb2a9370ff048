import { GitBranch } from 'lucide-react';
import type { AgentInfo } from '../../protocol/agents.ts';
import type { Session } from '../../protocol/session.ts';
import { Header } from '../app/Header.tsx';
import { changesOpen } from '../app/panes.ts';
import { sessionCommands } from '../commands/session-commands.tsx';
import { HostBadge } from '../hosts/HostBadge.tsx';
import { IconButton } from '../ui/Button.tsx';
import { baseName } from '../ui/format.ts';
import { useStore } from '../ui/store.ts';
import { projectFolderOf, titleOf } from './labels.ts';
import { SessionMenu } from './SessionMenu.tsx';
import { Usage } from './Usage.tsx';

const SPOKEN = {
  working: 'The agent is working.',
  needs_input: 'The agent needs your answer.',
  background: 'The reply has ended, and background work goes on.',
  idle: 'The agent is done.',
};

export function SessionHeader({ session, offer }: { session: Session; offer?: AgentInfo }) {
  const { changes, settings } = sessionCommands;
  return (
    <Header>
      <h1 className="truncate">{titleOf(session)}</h1>
      <span className="session-place row">
        <span className="truncate" title={session.settings.cwd}>
          {baseName(projectFolderOf(session))}
        </span>
        {session.worktree && (
          <>
            <GitBranch role="img" aria-label="on the branch" />
            <span className="truncate">{session.worktree.branch}</span>
          </>
        )}
        {offer && <span className="badge">{offer.name}</span>}
      </span>
      <HostBadge name={session.host} />
      <span className="visually-hidden" aria-live="polite">
        {SPOKEN[session.status]}
      </span>
      <span className="session-tools">
        <Usage session={session} />
        <IconButton icon={changes.icon} label="Changes" aria-pressed={useStore(changesOpen)} onClick={changes.run} />
        <IconButton
          icon={settings.icon}
          label={settings.label}
          className="when-wide"
          onClick={() => settings.run(session)}
        />
        <SessionMenu session={session} label="Session actions" />
      </span>
    </Header>
  );
}
