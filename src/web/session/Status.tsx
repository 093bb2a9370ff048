import { Archive, CircleAlert, CircleDotDashed, CloudOff } from 'lucide-react';
import type { Session } from '../../protocol/session.ts';
import { useIsOffline } from '../connection/sessions.ts';
import { plural } from '../ui/format.ts';
import { Spinner } from '../ui/Spinner.tsx';

/** Each state has a shape of its own, so that colour is not the only sign. */
function lookOf({ status, unread, archived }: Session, offline: boolean) {
  if (offline) return { label: 'Offline', mark: <CloudOff aria-hidden /> };
  if (status === 'needs_input') return { label: 'Waiting', tone: 'warning', mark: <CircleAlert aria-hidden /> };
  if (status === 'working') return { label: 'Working', mark: <Spinner /> };
  if (status === 'background') {
    return {
      label: unread ? 'Background, unread' : 'Background',
      tone: 'accent',
      mark: <CircleDotDashed aria-hidden />,
    };
  }
  if (unread) return { label: 'Unread', tone: 'info', mark: <span className="dot" /> };
  return archived
    ? { label: 'Archived', mark: <Archive aria-hidden /> }
    : { label: 'Idle', mark: <span className="idle" /> };
}

export function StatusIcon({ session }: { session: Session }) {
  const { label, tone, mark } = lookOf(session, useIsOffline(session));
  return (
    <span className="status-icon" role="img" aria-label={label} title={label} data-tone={tone}>
      {mark}
    </span>
  );
}

export function StatusNote({ session: { status, tasks } }: { session: Session }) {
  if (status === 'needs_input') {
    return (
      <span className="badge" data-tone="warning">
        Needs you
      </span>
    );
  }
  const label = plural(tasks.length, 'background task');
  return (
    tasks.length > 0 && (
      <span className="badge" data-tone="accent" role="img" aria-label={label} title={label}>
        {tasks.length}
      </span>
    )
  );
}
