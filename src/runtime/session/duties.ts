import type { SessionEvent } from '../../protocol/events.ts';
import { agentTasks, hasWork, isReplying, statusOf } from '../../protocol/status.ts';
import { parkIfIdle } from '../agent/pool.ts';
import { applyPending } from '../settings/settings-commands.ts';
import { STORAGE_RETRY_MS } from '../storage.ts';
import type { LiveSession } from './live-session.ts';
import { nextInQueue, sendNextInQueue } from './sending.ts';
import { endReply, requestStop } from './stopping.ts';

/** How long after its last sign of work an agent is still expected to react. */
const SETTLE_MS = 2000;
/** A timer stands still while the machine sleeps, so a long wait is looked at again this often. */
const LONGEST_WAIT_MS = 60_000;

interface Duty {
  at: number;
  run(): void | Promise<void>;
}

/**
 * Does what a session's state calls for, with nobody asking: this is the one place that does, and it owns the session's
 * one timer. Since it goes by state alone, a new runtime carries on exactly where the last one stopped.
 */
export class Duties {
  readonly #session: LiveSession;
  #timer: NodeJS.Timeout | undefined;
  #isBusy = false;
  #changedAt = Date.now();
  #idleSince: number | undefined;
  #silencedTurn: string | undefined;

  constructor(session: LiveSession) {
    this.#session = session;
    session.ended.addEventListener('abort', () => this.#rest());
    session.journal.subscribe(({ changedState, events }) => {
      if (!changedState) return;
      this.#changedAt = Date.now();
      queueMicrotask(() => this.review(events));
    });
  }

  review(news: SessionEvent[] = []): void {
    const session = this.#session;
    if (session.ended.aborted) return;
    this.#idleSince =
      session.process && statusOf(session.state) === 'idle' ? (this.#idleSince ?? Date.now()) : undefined;
    if (news.some(({ type }) => type === 'turn.ended')) this.#idleSince &&= Date.now();
    this.#keepSilence().catch((error) => session.ended.aborted || session.context.onError(error));
    if (this.#isBusy) return;

    const [duty] = this.#duties().sort((one, other) => one.at - other.at);
    if (duty && duty.at <= Date.now()) return void this.#perform(duty);
    this.#rest();
    if (duty) this.#timer = setTimeout(() => this.review(), Math.min(duty.at - Date.now(), LONGEST_WAIT_MS));
  }

  /** Nothing is due, so nothing is stuck either, even if the last duty failed. */
  #rest(): void {
    clearTimeout(this.#timer);
    this.#session.context.feed.reportProblem(this, null);
  }

  /** Ends whatever begins just after a Stop. It must not wait behind another command. */
  async #keepSilence(): Promise<void> {
    const session = this.#session;
    const { expecting, turn } = session.state;
    if (expecting?.kind !== 'silence') return;
    const stops = agentTasks(session.state)
      .filter(({ stopping, stopError }) => !stopping && stopError === undefined)
      .map((task) => requestStop(session, task));
    if (turn && turn.id !== this.#silencedTurn) {
      this.#silencedTurn = turn.id;
      stops.push(endReply(session, 'everything'));
    }
    await Promise.all(stops);
  }

  #duties(): Duty[] {
    const session = this.#session;
    const { state, process, context, journal } = session;
    const inOrder = (at: number, command: (session: LiveSession) => Promise<void>) => ({
      at,
      run: () => session.inOrder(() => command(session)),
    });
    if (isReplying(state)) return [];

    const duties: Duty[] = [];
    if (state.pendingSettings && !hasWork(state)) duties.push(inOrder(0, applyPending));
    if (nextInQueue(state)) duties.push(inOrder(0, sendNextInQueue));
    for (const { state: standing, sendAt } of state.messages) {
      if (standing === 'queued' && sendAt !== undefined) duties.push(inOrder(sendAt, sendNextInQueue));
    }
    if (state.expecting && !agentTasks(state).some(({ stopping }) => stopping)) {
      const at = Math.max(this.#changedAt, process?.lastOutputAt ?? 0) + SETTLE_MS;
      duties.push({ at, run: () => journal.emit({ type: 'session.settled' }) });
    }
    if (this.#idleSince !== undefined) duties.push(inOrder(this.#idleSince + context.idleTimeoutMs, parkIfIdle));
    return duties;
  }

  async #perform(duty: Duty): Promise<void> {
    const { context, ended } = this.#session;
    clearTimeout(this.#timer);
    this.#isBusy = true;
    try {
      await duty.run();
      this.#isBusy = false;
      this.review();
    } catch (error) {
      if (ended.aborted) return;
      context.feed.reportProblem(this, error);
      this.#isBusy = false;
      this.#timer = setTimeout(() => this.review(), STORAGE_RETRY_MS);
    }
  }
}
