import type { Abortable, Api, Input } from './api.ts';
import { HoldfastError } from './errors.ts';
import type { SessionEvent } from './events.ts';
import type { AgentRequest, Answer } from './requests.ts';
import type { Session } from './session.ts';
import type { SettingsPatch } from './settings.ts';
import { advance } from './status.ts';
import type { Task } from './tasks.ts';
import type { Turn } from './turns.ts';

export type SendOptions = Omit<Input<'sendMessage'>, 'sessionId' | 'text'> & Abortable;

export interface SentMessage {
  id: string;
  /**
   * Resolves with the turn that takes the message, once that has ended, however it ended.
   * Rejects if the message is held or removed first.
   */
  turn(options?: Abortable): Promise<Turn>;
}

/** One session, in the same terms whether it runs in this process or behind a server. */
export class SessionHandle {
  readonly id: string;
  readonly #api: Api;

  constructor(api: Api, id: string) {
    this.#api = api;
    this.id = id;
  }

  state(): Promise<Session> {
    return this.#api.getSession({ sessionId: this.id });
  }

  /** Resolves once the message is stored and its settings are in force. */
  async send(text: string, { signal, ...options }: SendOptions = {}): Promise<SentMessage> {
    const { id } = await this.#api.sendMessage({ ...options, sessionId: this.id, text }, { signal });
    return { id, turn: (waiting) => this.#turnOf(id, waiting) };
  }

  /** Sends a message and waits for its turn to end. Aborting ends the wait, not the turn. */
  async ask(text: string, options: SendOptions = {}): Promise<Turn> {
    return (await this.send(text, options)).turn(options);
  }

  /** The events after the id `after` (by default, all of them), then live ones. */
  async *events({ after, signal }: { after?: number } & Abortable = {}): AsyncGenerator<SessionEvent> {
    for await (const batch of this.#api.events({ sessionId: this.id, after }, { signal })) yield* batch;
  }

  /** The session now, and again after each batch of events. */
  async *states({ signal }: Abortable = {}): AsyncGenerator<Session> {
    let session = await this.state();
    yield session;
    for await (const batch of this.#api.events({ sessionId: this.id, after: session.lastEventId }, { signal })) {
      session = advance(session, batch);
      yield session;
    }
  }

  async until(isReached: (session: Session) => unknown, { signal }: Abortable = {}): Promise<Session> {
    for await (const session of this.states({ signal })) if (isReached(session)) return session;
    signal?.throwIfAborted();
    throw new HoldfastError('not_found', 'The session was deleted or its runtime closed.');
  }

  /** Resolves when all work is done: no turn, no task, and no result still on its way to the agent. */
  idle(options?: Abortable): Promise<Session> {
    return this.until(({ status }) => status === 'idle', options);
  }

  /** Each open request once, those already waiting first. A request waits until someone answers it. */
  async *requests(options?: Abortable): AsyncGenerator<AgentRequest> {
    let seen = new Set<string>();
    for await (const { requests } of this.states(options)) {
      yield* requests.filter(({ id }) => !seen.has(id));
      seen = new Set(requests.map(({ id }) => id));
    }
  }

  async answer(requestId: string, answer: Answer): Promise<void> {
    await this.#api.answerRequest({ ...answer, sessionId: this.id, requestId });
  }

  set(settings: SettingsPatch, options?: Pick<Input<'changeSettings'>, 'ifWorkRuns'>): Promise<Session> {
    return this.#api.changeSettings({ ...options, sessionId: this.id, settings });
  }

  async turns(): Promise<Turn[]> {
    return (await this.#api.listTurns({ sessionId: this.id })).turns;
  }

  async tasks(): Promise<Task[]> {
    return (await this.state()).tasks;
  }

  async taskOutput(taskId: string): Promise<string> {
    return (await this.#api.getTaskOutput({ sessionId: this.id, taskId })).text;
  }

  async stopTask(taskId: string): Promise<void> {
    await this.#api.stopTask({ sessionId: this.id, taskId });
  }

  /** Ends the reply. Tasks go on. */
  async interrupt(): Promise<void> {
    await this.#api.interrupt({ sessionId: this.id });
  }

  /** Ends the reply and every task. */
  async stop(): Promise<void> {
    await this.#api.stop({ sessionId: this.id });
  }

  async delete(): Promise<void> {
    await this.#api.deleteSession({ sessionId: this.id });
  }

  async #turnOf(messageId: string, options?: Abortable): Promise<Turn> {
    const waiting = ({ messages }: Session) => messages.find(({ id }) => id === messageId);
    const session = await this.until((now) => (waiting(now)?.state ?? 'held') === 'held', options);
    const turn = waiting(session) ? undefined : await this.#findTurn(messageId);
    if (!turn) {
      const why = waiting(session)?.reason ?? 'It was removed.';
      throw new HoldfastError('conflict', `The agent did not take the message. ${why}`, { delivery: 'not_sent' });
    }
    if (turn.status !== 'running') return turn;
    await this.until((now) => now.turn?.id !== turn.id, options);
    return this.#turnOf(messageId, options);
  }

  async #findTurn(messageId: string): Promise<Turn | undefined> {
    return (await this.#api.listTurns({ sessionId: this.id, messageId })).turns[0];
  }
}

/** The entry points that a runtime and a client share. */
export interface Sessions {
  /** Creates a session. */
  open(input: Input<'createSession'>): Promise<SessionHandle>;
  /** A handle on a session that exists. */
  session(id: string): SessionHandle;
  sessions(): Promise<Session[]>;
}

export const sessionsOf = (api: Api): Sessions => ({
  open: async (input) => new SessionHandle(api, (await api.createSession(input)).id),
  session: (id) => new SessionHandle(api, id),
  sessions: async () => (await api.listSessions({})).sessions,
});
