import { Clock, CloudOff, KeyRound, Moon } from 'lucide-react';
import type { AgentInfo } from '../../protocol/agents.ts';
import type { Session } from '../../protocol/session.ts';
import { readinessOf } from '../agents/useAgents.ts';
import { pageCommands } from '../commands/page-commands.tsx';
import { api } from '../connection/api.ts';
import { hosts } from '../connection/sessions.ts';
import { nameSettings } from '../settings/setting-labels.ts';
import { Button } from '../ui/Button.tsx';
import { formatCost, plural } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { Sentence } from '../ui/Sentence.tsx';
import { useStore } from '../ui/store.ts';
import { toastError } from '../ui/toast.tsx';
import { relabel } from './actions.ts';

export function SessionNotices({ session, offer }: { session: Session; offer?: AgentInfo }) {
  const { id: sessionId, absence, pendingSettings } = session;
  const host = useStore(hosts).find(({ name }) => name === session.host);
  const readiness = offer && readinessOf(offer);
  return (
    <>
      {host && host.state !== 'online' && (
        <Notice tone="warning" icon={CloudOff}>
          <b>{host.name} is offline.</b> Its work may well be going on; this is how it was last seen.{' '}
          <Sentence text={host.problem} />
        </Notice>
      )}
      {host?.state === 'online' && host.problem && <Notice>{`${host.name}: ${host.problem}`}</Notice>}
      {readiness?.ready === false && (
        <Notice
          tone="warning"
          icon={KeyRound}
          actions={<Button onClick={pageCommands.demo.run}>Try the scripted demo</Button>}
        >
          <b>{readiness.label}.</b> <Sentence text={readiness.detail} />
        </Notice>
      )}
      {absence && (
        <Notice
          tone="info"
          icon={Moon}
          actions={<Button onClick={() => relabel(session, { unread: false })}>Got it</Button>}
        >
          While Holdfast was not running, the agent took {plural(absence.turns, 'turn')} and{' '}
          {plural(absence.tasksEnded, 'task')} ended. That cost {formatCost(absence.costUsd)}.
        </Notice>
      )}
      {pendingSettings && (
        <Notice
          tone="info"
          icon={Clock}
          actions={
            <Button onClick={() => api.cancelPendingSettings({ sessionId }).catch(toastError)}>Cancel change</Button>
          }
        >
          <b>Pending:</b> {nameSettings(pendingSettings)} will change when the work ends.
        </Notice>
      )}
    </>
  );
}
