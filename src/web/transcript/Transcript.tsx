import { ArrowDown } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { AgentInfo } from '../../protocol/agents.ts';
import type { Session } from '../../protocol/session.ts';
import { useSends } from '../composer/send.ts';
import { useIsReachable } from '../connection/connect.ts';
import { navigate, sessionPath } from '../connection/router.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { ReadingContext } from './context.ts';
import { Pending } from './Pending.tsx';
import { Row } from './Row.tsx';
import { useFollowing } from './useFollowing.ts';
import { useLanding } from './useLanding.ts';
import { useLog } from './useLog.ts';
import { usePaging } from './usePaging.ts';
import './transcript.css';

/** The height of `.transcript-start`. */
const START_PX = 28;

interface TranscriptProps {
  session: Session;
  offer?: AgentInfo;
  /** Opens at this event, not at the end. */
  focusEventId?: number;
}

export const Transcript = (props: TranscriptProps) => (
  <Reader key={`${props.session.id} ${props.focusEventId}`} {...props} />
);

function Reader({ session, offer, focusEventId }: TranscriptProps) {
  const {
    id: sessionId,
    settings: { cwd },
  } = session;
  const [view, log] = useLog(sessionId, { focusEventId });
  const { fold, opened, hasOlder, hasNewer, focusId, error } = view;
  const { items } = fold;
  const scroller = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const { following, follow, leave, keepUp } = useFollowing(scroller, focusEventId === undefined, !hasNewer);

  const [toggled] = useState(() => new Map<number, boolean>());
  const reading = useMemo(
    () => ({ sessionId, cwd, offer, focusId, toggled, onToggle: leave }),
    [sessionId, cwd, offer, focusId, toggled, leave],
  );

  const { shift, loadNearby } = usePaging({ log, view, scroller, list, following });
  useLanding({ view, focusEventId, scroller, list, leave });

  const toLatest = () => (hasNewer ? navigate(sessionPath(sessionId), { replace: true }) : follow());
  const sendId = useSends(sessionId).at(-1)?.id;
  const onSend = useEffectEvent(toLatest);
  useEffect(() => {
    if (sendId) onSend();
  }, [sendId]);

  const awaitsConnection = !useIsReachable(session) && !opened;
  const retry = () => Promise.all([log.loadNewer(), log.loadOlder()]);
  return (
    <ReadingContext value={reading}>
      <div className="transcript">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <section ref={scroller} className="transcript-scroll" aria-label="Transcript" aria-busy={!opened} tabIndex={0}>
          <div className="transcript-start">{hasOlder && !error && 'Loading earlier turns…'}</div>
          {opened && (
            <Virtualizer
              ref={list}
              data={items}
              shift={shift}
              startMargin={START_PX}
              bufferSize={400}
              onScroll={loadNearby}
              onResize={keepUp}
            >
              {(item, index) => <Row key={item.id} item={item} live={!!session.turn && index === items.length - 1} />}
            </Virtualizer>
          )}
          <div className="transcript-end" data-follow>
            {opened && !hasNewer && <Pending session={session} />}
          </div>
        </section>
        <div className="transcript-float">
          {error && awaitsConnection && <p className="muted">The transcript will load when the connection is back.</p>}
          {error && !awaitsConnection && (
            <Notice actions={<Button onClick={retry}>Try again</Button>}>Could not load the transcript: {error}</Notice>
          )}
          {opened && !following && (
            <Button icon={ArrowDown} onClick={toLatest}>
              Latest
            </Button>
          )}
        </div>
      </div>
    </ReadingContext>
  );
}
