import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import type { Adapter, Environment } from '../../agents/adapter.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import type { Session, SessionState } from '../../protocol/session.ts';
import type { Settings } from '../../protocol/settings.ts';
import { toSession } from '../../protocol/status.ts';
import type { AgentProcess } from '../agent/agent-process.ts';
import type { Context } from '../context.ts';
import type { Journal } from './journal.ts';
import { TaskOutputs } from './task-output.ts';

/** A session in memory: its journal, its process if it has one, and the lane that its commands run in. */
export class LiveSession {
  readonly id: string;
  readonly context: Context;
  readonly journal: Journal;
  /** Its attachments and task outputs. */
  readonly folder: string;
  readonly outputs: TaskOutputs;
  /** Aborts when the session is deleted or its runtime closes. */
  readonly ended: AbortSignal;
  /** The whole environment of its last caller, which is never stored. */
  callerEnvironment: Environment | undefined;
  /** Rises with each interrupt and Stop, so that a send that was under way can tell. */
  interruptions = 0;
  #process: AgentProcess | undefined;
  #lane: Promise<unknown> = Promise.resolve();
  readonly #ender = new AbortController();

  constructor(context: Context, journal: Journal) {
    this.id = journal.state.id;
    this.context = context;
    this.journal = journal;
    this.folder = join(context.dataDir, 'sessions', this.id);
    this.outputs = new TaskOutputs(join(this.folder, 'outputs'));
    this.ended = this.#ender.signal;
    setMaxListeners(0, this.ended);
  }

  get state(): SessionState {
    return this.journal.state;
  }

  /** With the values that `state.settings` hides. */
  get settings(): Settings {
    return { ...this.state.settings, ...this.journal.records.get('secrets') };
  }

  get adapter(): Adapter {
    const adapter = this.context.adapters.get(this.state.agent);
    if (adapter) return adapter;
    throw new HoldfastError('agent_not_installed', `This session's agent, ${this.state.agent}, is not configured.`);
  }

  get process(): AgentProcess | undefined {
    return this.#process?.closed.aborted ? undefined : this.#process;
  }

  set process(process: AgentProcess) {
    this.#process = process;
  }

  snapshot(): Session {
    return toSession(this.state, this.journal.lastEventId);
  }

  /** Runs a command after those before it. Stop, interrupt and answers do not come this way, so they never wait. */
  inOrder<Result>(command: () => Result | Promise<Result>): Promise<Result> {
    const result = this.#lane.then(() => {
      this.ended.throwIfAborted();
      return command();
    });
    this.#lane = result.catch(() => {});
    return result;
  }

  /** Refuses further commands with `reason`, cuts short the one that runs, and resolves when it has finished. */
  async end(reason: HoldfastError): Promise<void> {
    this.#ender.abort(reason);
    await this.#lane;
  }

  /** Waits for the agent's answer to a call, for no longer than it is allowed. */
  answerTo<Result>(what: string, call: Promise<Result>, timeoutMs = this.context.answerTimeoutMs): Promise<Result> {
    return new Promise((resolve, reject) => {
      const message = `${this.adapter.name} did not answer ${what} within ${timeoutMs / 1000} s.`;
      const timer = setTimeout(() => reject(new HoldfastError('agent_timeout', message)), timeoutMs);
      const giveUp = () => {
        clearTimeout(timer);
        reject(this.ended.reason);
      };
      if (this.ended.aborted) giveUp();
      this.ended.addEventListener('abort', giveUp);
      call.then(resolve, reject).finally(() => {
        clearTimeout(timer);
        this.ended.removeEventListener('abort', giveUp);
      });
    });
  }
}
