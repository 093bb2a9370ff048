import './work.css';
import type { Session } from '../../protocol/session.ts';
import { isReplying } from '../../protocol/status.ts';
import { Header } from '../app/Header.tsx';
import { linkTo, sessionPath } from '../connection/router.ts';
import { sessions } from '../connection/sessions.ts';
import { HostBadge } from '../hosts/HostBadge.tsx';
import { RequestCard } from '../requests/RequestCard.tsx';
import { interrupt } from '../session/actions.ts';
import { projectFolderOf, titleOf } from '../session/labels.ts';
import { StatusIcon } from '../session/Status.tsx';
import { isActive } from '../sidebar/projects.ts';
import { StopAll } from '../tasks/StopAll.tsx';
import { TaskList } from '../tasks/TaskList.tsx';
import { Button } from '../ui/Button.tsx';
import { baseName, plural } from '../ui/format.ts';
import { useStore } from '../ui/store.ts';

export function AllWork() {
  // Oldest first: nothing moves under the pointer when a session gets a request or a reply.
  const active = [...useStore(sessions).values()].filter(isActive).sort((a, b) => a.createdAt - b.createdAt);
  const [tasks, requests] = [active.flatMap((one) => one.tasks), active.flatMap((one) => one.requests)];
  return (
    <>
      <Header>
        <h1>All work</h1>
        <span className="field-hint truncate">
          {plural(tasks.length, 'task')} · {plural(requests.length, 'open request')}
        </span>
      </Header>
      {active.length === 0 ? (
        <div className="empty">
          <h2>Nothing is running</h2>
          <p>Every session’s background tasks and open requests are listed here.</p>
        </div>
      ) : (
        <div className="page">
          {active.map((session) => (
            <SessionWork key={session.id} session={session} />
          ))}
        </div>
      )}
    </>
  );
}

function SessionWork({ session }: { session: Session }) {
  return (
    <article className="session-work" aria-label={titleOf(session)}>
      <div className="row">
        <StatusIcon session={session} />
        <h2 className="truncate">
          <a {...linkTo(sessionPath(session.id))}>{titleOf(session)}</a>
        </h2>
        <HostBadge name={session.host} />
        <span className="field-hint truncate grow">{baseName(projectFolderOf(session))}</span>
        {isReplying(session) && (
          <Button variant="ghost" onClick={() => interrupt(session)}>
            Stop reply
          </Button>
        )}
        <StopAll session={session} />
      </div>
      {session.requests.map((request) => (
        <RequestCard key={request.id} session={session} request={request} />
      ))}
      {session.tasks.length > 0 && (
        <div className="panel">
          <TaskList session={session} tasks={session.tasks} />
        </div>
      )}
    </article>
  );
}
