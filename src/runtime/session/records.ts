import type { Environment } from '../../agents/adapter.ts';
import type { Offer } from '../../protocol/agents.ts';
import type { SessionState } from '../../protocol/session.ts';
import type { Settings, SettingsPatch } from '../../protocol/settings.ts';
import type { SessionStore } from '../../store/session-store.ts';
import type { Origin } from '../../workspace/base.ts';

/** One agent process, from before it starts until its end is in the log. */
export interface Run {
  id: string;
  /** How far its output has been turned into events. */
  position: number;
  /** How many lines have been posted to it. */
  posted: number;
  /** `starting` until it first has the session's settings; `unsure` while a switch is unconfirmed. */
  phase: 'starting' | 'ready' | 'unsure';
  launchedWith: Settings;
  /** Set once Holdfast has asked it to end. */
  ending?: 'parked' | 'replaced' | 'ended';
  /** For an agent that reports no tasks: the process groups that are its own. */
  agentGroups?: number[];
}

/** What is stored beside a session's log, and never leaves the runtime except as `state`. */
export interface RecordTypes {
  state: SessionState;
  run: Run;
  /** The adapter's. */
  memory: unknown;
  offer: Offer;
  /** The values that events hide. */
  secrets: Pick<Settings, 'env' | 'mcpServers'>;
  pendingSettings: SettingsPatch;
  /** The caller's environment, less its credentials. */
  environment: Environment;
  /** Where git stood when the session came to each folder. */
  origins: Record<string, Origin>;
  /** A terminal has had the conversation, or is `expected` to have it until the next message. */
  terminal: 'expected' | 'used';
  /** The last entry of the conversation that another program is known to have written. */
  foreignEnd: string;
}

type RecordName = keyof RecordTypes;

/** A session's records, changed in memory and stored with the step that changed them. */
export class Records {
  readonly #store: SessionStore;
  readonly #loaded = new Map<RecordName, { stored: string; value: unknown }>();
  readonly #touched = new Set<RecordName>();

  constructor(store: SessionStore) {
    this.#store = store;
  }

  get<Name extends RecordName>(name: Name): RecordTypes[Name] | null {
    return this.#entry(name).value as RecordTypes[Name] | null;
  }

  /** Like `get`, for a caller that changes the value in place. */
  edit<Name extends RecordName>(name: Name): RecordTypes[Name] | null {
    this.#touched.add(name);
    return this.get(name);
  }

  set<Name extends RecordName>(name: Name, value: RecordTypes[Name] | null): void {
    this.#touched.add(name);
    this.#entry(name).value = value;
  }

  /** The JSON of each record that differs from what is stored. */
  changes(): Map<RecordName, string> {
    const now = [...this.#touched].map((name) => [name, JSON.stringify(this.get(name) ?? null)] as const);
    return new Map(now.filter(([name, json]) => json !== this.#entry(name).stored));
  }

  markStored(changes: Map<RecordName, string>): void {
    for (const [name, json] of changes) this.#entry(name).stored = json;
    this.#touched.clear();
  }

  revert(): void {
    for (const [name, entry] of this.#loaded) if (this.#touched.has(name)) entry.value = JSON.parse(entry.stored);
    this.#touched.clear();
  }

  #entry(name: RecordName) {
    let entry = this.#loaded.get(name);
    if (!entry) {
      const stored = this.#store.record(name) ?? 'null';
      entry = { stored, value: JSON.parse(stored) };
      this.#loaded.set(name, entry);
    }
    return entry;
  }
}
