import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { endProcesses } from '../process/trees.ts';
import { HoldfastError } from '../protocol/errors.ts';
import type { Settings } from '../protocol/settings.ts';
import { hideSecrets } from '../protocol/settings-patch.ts';
import { hasWork } from '../protocol/status.ts';
import { recover, removeEndedRuns } from './agent/recovery.ts';
import type { Context } from './context.ts';
import { recordLeftoverEnd } from './leftovers/leftovers.ts';
import { ProcessWatcher } from './leftovers/process-watcher.ts';
import { removeSharedCopies } from './session/attachments.ts';
import { Duties } from './session/duties.ts';
import { Journal } from './session/journal.ts';
import { LiveSession } from './session/live-session.ts';
import { holdQueue } from './session/stopping.ts';
import { secretsOf } from './settings/settings-change.ts';
import { keepUp } from './upkeep.ts';

/** Time enough to end an agent by force. On a full disk its end cannot be stored, and the next runtime does that. */
const CLOSE_WAIT_MS = 6000;

/** The sessions of one runtime, from their creation to their deletion. Each is loaded when first needed. */
export class Sessions {
  readonly context: Context;
  readonly #loaded = new Map<string, LiveSession>();
  readonly #watcher: ProcessWatcher;
  #closedBy: HoldfastError | undefined;

  constructor(context: Context) {
    this.context = context;
    this.#watcher = new ProcessWatcher(context, this);
  }

  /** Attaches to every agent that an earlier runtime left. One session's trouble does not stop the others. */
  async recover(): Promise<void> {
    const { store, onError } = this.context;
    const active = store.activeSessionIds().flatMap((id) => this.#read(id) ?? []);
    removeEndedRuns(this.context, active);
    await Promise.all(active.map((session) => recover(session).catch(onError)));
    for (const session of active) this.#keep(session);
    this.#watcher.noteActivity();
    store.purge().catch(onError);
  }

  loaded(): Iterable<LiveSession> {
    return this.#loaded.values();
  }

  find(id: string): LiveSession | undefined {
    const loaded = this.#loaded.get(id);
    if (loaded) return loaded;
    const session = this.#read(id);
    return session && this.#keep(session);
  }

  get(id: string): LiveSession {
    const session = this.find(id);
    if (!session) throw new HoldfastError('not_found', `There is no session ${id}.`);
    session.ended.throwIfAborted();
    return session;
  }

  /** `fill` adds whatever else the session starts with, and is stored with it or not at all. */
  create(agent: string, settings: Settings, fill?: (session: LiveSession) => void): LiveSession {
    if (this.#closedBy) throw this.#closedBy;
    const sessionId = randomUUID();
    const session = this.context.store.create(sessionId, (store) => {
      const journal = new Journal(store);
      journal.begin({ type: 'session.created', sessionId, agent, settings: hideSecrets(settings), at: Date.now() });
      const created = new LiveSession(this.context, journal);
      journal.step(() => {
        journal.records.set('secrets', secretsOf(settings));
        fill?.(created);
      });
      return created;
    });
    this.context.feed.publish({ type: 'session', session: session.snapshot() });
    return this.#keep(session);
  }

  async delete(id: string): Promise<void> {
    const session = this.get(id);
    await session.end(new HoldfastError('not_found', `The session ${id} was deleted.`));
    try {
      await session.process?.end('ended');
      await endProcesses(this.context.owner, ({ sessionId }) => sessionId === id);
      session.journal.store.delete();
    } catch (error) {
      // It is still stored, so it must go on working.
      session.process?.letGo();
      const again = this.#read(id) as LiveSession;
      await recover(again).finally(() => this.#keep(again));
      throw error;
    }
    this.#loaded.delete(id);
    this.context.feed.publish({ type: 'session.deleted', sessionId: id });
    this.context.store.purge().catch(this.context.onError);
    removeSharedCopies(session);
    await rm(session.folder, { recursive: true, force: true });
  }

  /** Ends idle agents, or with `end` all that Holdfast started. Gives how many agents are left running. */
  async close(agents: 'leave' | 'end'): Promise<number> {
    const reason = new HoldfastError('unreachable', 'Holdfast is shutting down.');
    this.#closedBy = reason;
    this.#watcher.stop();
    const closing = [...this.#loaded.values()].map(async (session) => {
      await session.end(reason);
      session.process?.catchUp();
      if (agents === 'end') holdQueue(session, 'Holdfast was shut down.');
      if (agents === 'end') await session.process?.end('ended');
      else if (!hasWork(session.state)) await session.process?.end('parked');
    });
    const allClosed = Promise.all(closing.map((closed) => closed.catch(this.context.onError)));
    await Promise.race([allClosed, sleep(CLOSE_WAIT_MS, undefined, { ref: false })]);
    const left = this.context.pool.holders;
    for (const { process } of left) process?.letGo();
    if (agents === 'leave') return left.length;

    await endProcesses(this.context.owner, () => true);
    for (const session of this.#loaded.values()) {
      for (const { id, kind } of session.state.tasks) if (kind === 'process') recordLeftoverEnd(session, id, 'user');
    }
    return 0;
  }

  #read(id: string): LiveSession | undefined {
    const store = this.context.store.session(id);
    return store && new LiveSession(this.context, new Journal(store));
  }

  #keep(session: LiveSession): LiveSession {
    this.#loaded.set(session.id, session);
    session.journal.subscribe(({ after, events, bytes, changedState }) => {
      this.context.feed.publish({ type: 'events', sessionId: session.id, after, events }, bytes);
      if (changedState && !session.ended.aborted) this.#watcher.noteActivity();
      if (changedState) keepUp(session, events);
    });
    new Duties(session).review();
    return session;
  }
}
