import { ArrowDown } from 'lucide-react';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { Session } from '../../protocol/session.ts';
import { useOffer } from '../agents/useOffer.ts';
import { navigate, sessionPath } from '../connection/router.ts';
import { wordsFoundAt } from '../history/search.tsx';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Spinner } from '../ui/Spinner.tsx';
import { holds, ReadingContext } from './context.ts';
import { Pending } from './Pending.tsx';
import { Row } from './Row.tsx';
import { showMatch } from './show-match.ts';
import { useFollowing } from './useFollowing.ts';
import { useLog } from './useLog.ts';
import './transcript.css';

/** The next page is fetched when the reader is this many rows from the edge of those that are loaded. */
const ROWS_AHEAD = 12;
/** The height of `.transcript-start`. */
const START_PX = 28;

interface TranscriptProps {
  session: Session;
  /** Opens at this event, not at the end. */
  focusEventId?: number;
}

export const Transcript = (props: TranscriptProps) => (
  <Reader key={`${props.session.id} ${props.focusEventId}`} {...props} />
);

function Reader({ session, focusEventId }: TranscriptProps) {
  const {
    id: sessionId,
    settings: { cwd },
  } = session;
  const [view, log] = useLog(sessionId, { focusEventId });
  const { fold, opened, hasOlder, hasNewer, focusId, error } = view;
  const { items } = fold;
  const scroller = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const { following, follow, leave, keepUp } = useFollowing(scroller, focusEventId === undefined, opened && !hasNewer);

  const capabilities = useOffer(session)?.capabilities;
  const [toggled] = useState(() => new Map<number, boolean>());
  const words = wordsFoundAt(sessionId, focusEventId);
  const reading = useMemo(
    () => ({ sessionId, cwd, capabilities, focusId, toggled, onToggle: leave }),
    [sessionId, cwd, capabilities, focusId, toggled, leave],
  );

  // Only an older page makes a new fold, and then the list must hold its place from the end.
  const drawn = useRef(view);
  const shift = drawn.current.opened && drawn.current.fold !== fold;
  useLayoutEffect(() => {
    drawn.current = view;
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: it lands once, when the first pages have come
  useLayoutEffect(() => {
    if (!opened || focusEventId === undefined || !scroller.current) return;
    const index = items.findIndex((item) => holds(item, focusId));
    list.current?.scrollToIndex(index < 0 ? items.length - 1 : index, { offset: -80 });
    return words ? showMatch(scroller.current, words) : undefined;
  }, [opened]);

  const loadNearby = () => {
    if (!list.current || !scroller.current || error) return;
    const { scrollTop, clientHeight } = scroller.current;
    const [first, last] = [scrollTop, scrollTop + clientHeight].map(list.current.findItemIndex);
    if (hasOlder && (first ?? 0) < ROWS_AHEAD) void log.loadOlder();
    if (hasNewer && (last ?? 0) > items.length - ROWS_AHEAD) void log.loadNewer();
  };
  // A page may hold too few rows to scroll, as when it is all one subagent's steps.
  useEffect(() => {
    if (items.length <= 3 * ROWS_AHEAD && (hasOlder || hasNewer)) loadNearby();
  });

  const toLatest = () => (hasNewer ? navigate(sessionPath(sessionId), { replace: true }) : follow());
  const newestMessage = session.messages.at(-1)?.id;
  const seenMessages = useRef(new Set(session.messages.map(({ id }) => id))).current;
  useEffect(() => {
    if (!newestMessage || seenMessages.has(newestMessage)) return;
    seenMessages.add(newestMessage);
    toLatest();
  });

  const retry = () => Promise.all([log.loadNewer(), log.loadOlder()]);
  return (
    <ReadingContext value={reading}>
      <div className="transcript">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <section ref={scroller} className="transcript-scroll" aria-label="Transcript" aria-busy={!opened} tabIndex={0}>
          <div className="transcript-start">{hasOlder && !error && <Spinner label="Loading earlier turns" />}</div>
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
          {error && (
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
