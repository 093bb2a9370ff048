import type { EventOf, NewEvent, SessionEvent } from '../../protocol/events.ts';
import { admits, fold, initialState } from '../../protocol/fold.ts';
import type { Attachment } from '../../protocol/messages.ts';
import type { SessionState } from '../../protocol/session.ts';
import type { SettingsPatch } from '../../protocol/settings.ts';
import type { Commit, SessionStore } from '../../store/session-store.ts';
import { Records } from './records.ts';

/** More than a power cut can take from the end of a log. */
const IDS_SKIPPED = 2 ** 20;

/** All of a message that waits, secret settings included. */
export interface MessageContent {
  text: string;
  attachments: Attachment[];
  settings?: SettingsPatch;
}

/** The events of one stored step. */
export interface Batch {
  /** The id of the event before these. */
  after: number;
  events: SessionEvent[];
  bytes: number;
  changedState: boolean;
}

interface Step extends Pick<Commit, 'entries' | 'messages'> {
  afterwards: (() => void)[];
}

/** The one way to change a session: in steps, each stored whole or not at all, and announced only once stored. */
export class Journal {
  readonly store: SessionStore;
  readonly records: Records;
  readonly #listeners = new Set<(batch: Batch) => void>();
  #lastEventId: number;
  #nextEventId: number;
  #step: Step | undefined;

  constructor(store: SessionStore) {
    this.store = store;
    this.records = new Records(store);
    this.#lastEventId = store.log.lastId();
    this.#nextEventId = this.#lastEventId + 1;
  }

  /** Inside a step, it includes that step's events. */
  get state(): SessionState {
    return this.records.get('state') as SessionState;
  }

  get lastEventId(): number {
    return this.#lastEventId;
  }

  get isInStep(): boolean {
    return this.#step !== undefined;
  }

  /** Gives the function that ends the subscription. */
  subscribe(listener: (batch: Batch) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Starts the log. */
  begin(created: Omit<EventOf<'session.created'>, 'id'>): void {
    this.step(() => {
      this.records.set('state', initialState({ ...created, id: 0 }));
      this.emit(created, created.at);
    });
  }

  /** `change` must be synchronous. Inside another step, it is just a part of that one. */
  step(change: () => void): void {
    if (this.#step) return void change();
    const step: Step = { entries: [], messages: new Map(), afterwards: [] };
    const stateBefore = this.state;
    let bytes: number;
    this.#step = step;
    try {
      change();
      bytes = this.#commit(step);
    } catch (error) {
      this.records.revert();
      throw error;
    } finally {
      this.#step = undefined;
    }
    for (const action of step.afterwards) action();
    const events = step.entries.map(({ event }) => event);
    const batch = { after: this.#lastEventId, events, bytes, changedState: this.state !== stateBefore };
    this.#lastEventId = events.at(-1)?.id ?? this.#lastEventId;
    if (events.length > 0) for (const listener of this.#listeners) listener(batch);
  }

  emit(event: NewEvent, at: number = Date.now()): void {
    const step = this.#step;
    if (!step) return void this.step(() => this.emit(event, at));
    if (!admits(this.state, event)) return;
    const last = step.entries.at(-1)?.event;
    if ((event.type === 'text.delta' || event.type === 'thinking.delta') && last?.type === event.type) {
      last.text += event.text;
      return;
    }
    const placed = { ...event, id: this.#nextEventId++, at };
    const state = fold(this.state, placed);
    if (state !== this.state) this.records.set('state', state);
    step.entries.push({ event: placed, state });
  }

  /** Runs `action` once the present step is stored, and never if it is not. */
  afterwards(action: () => void): void {
    this.step(() => this.#step?.afterwards.push(action));
  }

  keepMessage(id: string, content: MessageContent): void {
    this.step(() => this.#step?.messages.set(id, JSON.stringify(content)));
  }

  waitingMessage(id: string): MessageContent | undefined {
    const unstored = this.#step?.messages.get(id);
    return unstored ? JSON.parse(unstored) : this.store.waitingMessage(id);
  }

  /** After a power cut, clients may have seen ids that the disk never got. Those are not used again. */
  skipIds(): void {
    this.#nextEventId += IDS_SKIPPED;
  }

  #commit({ entries, messages }: Step): number {
    const records = this.records.changes();
    if (entries.length + messages.size + records.size === 0) return 0;
    const active = records.has('state') || entries.length === 0 ? this.#isActive() : undefined;
    const bytes = this.store.commit({ entries, messages, records, active });
    this.records.markStored(records);
    return bytes;
  }

  #isActive(): boolean {
    const { tasks, messages, pendingSettings } = this.state;
    const waits = messages.some(({ state }) => state === 'queued') || pendingSettings !== null;
    return this.records.get('run') !== null || tasks.length > 0 || waits;
  }
}
