import './session.css';
import { useEffect } from 'react';
import type { Session } from '../../protocol/session.ts';
import { useOffer } from '../agents/useOffer.ts';
import { Header } from '../app/Header.tsx';
import { changesOpen } from '../app/panes.ts';
import { Composer } from '../composer/Composer.tsx';
import { Queue } from '../composer/Queue.tsx';
import { useSends } from '../composer/send.ts';
import { api } from '../connection/api.ts';
import { connection, useIsReachable } from '../connection/connect.ts';
import { linkTo } from '../connection/router.ts';
import { useSession } from '../connection/sessions.ts';
import { OpenRequests } from '../requests/OpenRequests.tsx';
import { TaskCard } from '../tasks/TaskCard.tsx';
import { Transcript } from '../transcript/Transcript.tsx';
import { Boundary } from '../ui/Boundary.tsx';
import { baseName } from '../ui/format.ts';
import { Lazy } from '../ui/Lazy.tsx';
import { useStore } from '../ui/store.ts';
import { projectFolderOf } from './labels.ts';
import { SessionHeader } from './SessionHeader.tsx';
import { SessionNotices } from './SessionNotices.tsx';

export function SessionView({ sessionId, focusEventId }: { sessionId: string; focusEventId?: number }) {
  const session = useSession(sessionId);
  const { state } = useStore(connection);
  if (session) return <OpenSession session={session} focusEventId={focusEventId} />;
  return (
    <>
      <Header />
      {state === 'live' && (
        <div className="empty">
          <h1>No such session</h1>
          <p>It was deleted, or it is on a machine that is out of reach.</p>
          <a {...linkTo('/')}>Start a new one</a>
        </div>
      )}
    </>
  );
}

function OpenSession({ session, focusEventId }: { session: Session; focusEventId?: number }) {
  const offer = useOffer(session);
  const withChanges = useStore(changesOpen);
  const isSending = useSends(session.id).length > 0;
  const isBlank = !session.title && session.updatedAt === session.createdAt && !session.turn && !isSending;
  useMarkRead(session);
  return (
    <>
      <SessionHeader session={session} offer={offer} />
      <div className="session">
        <div className="conversation">
          {isBlank ? (
            <div className="empty">
              <h2>What shall we do in {baseName(projectFolderOf(session))}?</h2>
              <p>Servers, watchers and subagents keep running until they finish or you stop them.</p>
            </div>
          ) : (
            <Boundary>
              <Transcript session={session} offer={offer} focusEventId={focusEventId} />
            </Boundary>
          )}
          <div className="dock">
            <div className="dock-stack">
              <SessionNotices session={session} offer={offer} />
              <OpenRequests session={session} />
              <TaskCard session={session} />
              <Queue session={session} />
            </div>
            <Composer session={session} offer={offer} />
          </div>
        </div>
        {withChanges && (
          <div className="side-pane">
            <Boundary>
              <Lazy load={() => import('../changes/ChangesPanel.tsx')}>
                {({ ChangesPanel }) => <ChangesPanel session={session} onClose={() => changesOpen.set(false)} />}
              </Lazy>
            </Boundary>
          </div>
        )}
      </div>
    </>
  );
}

/** Reading also clears the note of what ran in the server's absence, so that note waits to be dismissed. */
function useMarkRead(session: Session) {
  const { id: sessionId, unread, absence } = session;
  const isReachable = useIsReachable(session);
  useEffect(() => {
    if (!unread || absence || !isReachable) return;
    const markRead = () => document.hasFocus() && api.updateSession({ sessionId, unread: false }).catch(() => {});
    void markRead();
    addEventListener('focus', markRead);
    return () => removeEventListener('focus', markRead);
  }, [sessionId, unread, absence, isReachable]);
}
