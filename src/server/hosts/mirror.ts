import type { Session } from '../../protocol/session.ts';
import { advance } from '../../protocol/status.ts';
import type { Update } from '../../protocol/updates.ts';
import { badData, checkOwner } from './checks.ts';
import type { HostFiles } from './host-files.ts';

const MOST_SESSIONS = 50_000;
const MOST_CHARACTERS = 256 * 1024 * 1024;
const SAVE_AFTER_MS = 1000;

export interface MirrorOwner {
  files: HostFiles;
  publish(update: Update): void;
  localIds(): Promise<Set<string>>;
  /** Whether any host's mirror holds this session. */
  isMirrored(sessionId: string): boolean;
  onError(error: unknown): void;
}

/**
 * The last known sessions of one host. They stay listed while it is offline, and they are all that it may speak of:
 * an id belongs to the machine that had it first.
 */
export class Mirror {
  readonly sessions = new Map<string, Session>();
  readonly #name: string;
  readonly #owner: MirrorOwner;
  #saving: NodeJS.Timeout | undefined;
  #overflowed = false;

  constructor(name: string, owner: MirrorOwner) {
    this.#name = name;
    this.#owner = owner;
    for (const session of owner.files.sessions(name)) this.sessions.set(session.id, session);
  }

  /** Takes in one frame of the host's updates. Throws if the link cannot go on. */
  async take(update: Update, signal: AbortSignal): Promise<void> {
    if (this.#overflowed) {
      this.#overflowed = false;
      throw badData('its sessions are too large');
    }
    if (update.type === 'snapshot') {
      const present = new Set(update.sessions.map(({ id }) => id));
      await this.admit(update.sessions, signal);
      for (const id of this.sessions.keys()) if (!present.has(id)) this.remove(id);
    } else if (update.type === 'session') await this.admit([update.session], signal);
    else if (update.type === 'session.deleted') this.remove(update.sessionId);
    else if (update.type === 'events') this.#advance(update);
  }

  /** Passes over the sessions of the host's own hosts, and those whose ids are taken. */
  async admit(sessions: Session[], signal?: AbortSignal): Promise<void> {
    const own = sessions.filter(({ host }) => host === undefined);
    const localIds = own.every(({ id }) => this.sessions.has(id)) ? undefined : await this.#owner.localIds();
    signal?.throwIfAborted();
    for (const given of own) {
      const known = this.sessions.get(given.id);
      if (!known && (localIds?.has(given.id) || this.#owner.isMirrored(given.id))) continue;
      if (!known && this.sessions.size >= MOST_SESSIONS) throw badData(`over ${MOST_SESSIONS} sessions`);
      if (known?.lastEventId === given.lastEventId) continue;
      const session = { ...given, host: this.#name };
      this.sessions.set(session.id, session);
      this.#owner.publish({ type: 'session', session });
      this.#saveSoon();
    }
  }

  remove(sessionId: string): void {
    if (!this.sessions.delete(sessionId)) return;
    this.#owner.publish({ type: 'session.deleted', sessionId });
    this.#saveSoon();
  }

  /** Stores what is not stored yet. */
  flush(): void {
    if (!this.#saving) return;
    clearTimeout(this.#saving);
    this.#saving = undefined;
    try {
      const json = JSON.stringify([...this.sessions.values()]);
      if (json.length > MOST_CHARACTERS) throw new RangeError();
      this.#owner.files.saveSessions(this.#name, json);
    } catch (error) {
      this.#overflowed = error instanceof RangeError;
      if (this.#overflowed) this.forget();
      else this.#owner.onError(error);
    }
  }

  forget(): void {
    for (const id of this.sessions.keys()) this.remove(id);
    clearTimeout(this.#saving);
    this.#saving = undefined;
    this.#owner.files.forgetSessions(this.#name);
  }

  #advance(update: Extract<Update, { type: 'events' }>): void {
    const { sessionId, after, events } = update;
    const session = this.sessions.get(sessionId);
    if (!session) return;
    checkOwner(sessionId, events);
    // A new link begins with a snapshot, which closes the gap.
    if (after > session.lastEventId) throw badData('some events are missing');
    this.sessions.set(sessionId, advance(session, events));
    this.#owner.publish(update);
    if (events.some(({ type }) => !type.endsWith('.delta'))) this.#saveSoon();
  }

  #saveSoon(): void {
    this.#saving ??= setTimeout(() => this.flush(), SAVE_AFTER_MS);
  }
}
