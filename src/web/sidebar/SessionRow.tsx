import { memo } from 'react';
import type { Session } from '../../protocol/session.ts';
import { linkTo, sessionPath } from '../connection/router.ts';
import { titleOf } from '../session/labels.ts';
import { SessionMenu } from '../session/SessionMenu.tsx';
import { StatusIcon, StatusNote } from '../session/Status.tsx';

const reveal = (row: HTMLElement | null) => void row?.scrollIntoView({ block: 'nearest' });

export const SessionRow = memo(({ session, current }: { session: Session; current: boolean }) => (
  <li ref={current ? reveal : undefined} className="session-row" data-unread={session.unread || undefined}>
    <a className="sidebar-row" aria-current={current ? 'page' : undefined} {...linkTo(sessionPath(session.id))}>
      <StatusIcon session={session} />
      <span className="truncate grow" title={session.title}>
        {titleOf(session)}
      </span>
      <StatusNote session={session} />
    </a>
    <SessionMenu session={session} label={`Actions for ${titleOf(session)}`} className="on-hover" />
  </li>
));
