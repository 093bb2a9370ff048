import { HoldfastError } from '../../protocol/errors.ts';
import { agentTasks, describeWork, hasWork, statusOf } from '../../protocol/status.ts';
import type { LiveSession } from '../session/live-session.ts';

/** Limits how many agent processes run. One that has work never gives way. */
export class Pool {
  readonly #size: number;
  readonly #holders = new Set<LiveSession>();
  /** Sessions whose process is starting or being replaced, and so may be missing for the moment. */
  readonly #reserved = new Set<LiveSession>();

  constructor(size: number) {
    this.#size = size;
  }

  get holders(): LiveSession[] {
    for (const session of this.#holders) {
      if (!session.process && !this.#reserved.has(session)) this.#holders.delete(session);
    }
    return [...this.#holders];
  }

  get hasRoom(): boolean {
    return this.holders.length < this.#size;
  }

  /** An agent that is already running counts, even past the limit. */
  adopt(session: LiveSession): void {
    this.#holders.add(session);
  }

  /** Keeps a slot for the session during `start`, and afterwards for as long as it has a process. */
  async withSlot(session: LiveSession, start: () => Promise<void>): Promise<void> {
    const asked = new Set<LiveSession>();
    while (!this.holders.includes(session) && !this.hasRoom) {
      const [longestIdle] = this.holders
        .filter((other) => !asked.has(other) && statusOf(other.state) === 'idle')
        .sort((one, other) => one.state.updatedAt - other.state.updatedAt);
      if (!longestIdle) {
        const advice = 'Wait for one, stop its work, or raise --max-agents.';
        throw new HoldfastError('at_capacity', `All ${this.#size} agent slots hold a session with work. ${advice}`);
      }
      asked.add(longestIdle);
      await longestIdle.inOrder(() => parkIfIdle(longestIdle)).catch(() => {});
    }
    this.#holders.add(session);
    this.#reserved.add(session);
    await start().finally(() => this.#reserved.delete(session));
  }
}

export async function parkIfIdle(session: LiveSession): Promise<void> {
  // A turn that the agent has just begun by itself may still be unread.
  session.process?.catchUp();
  if (statusOf(session.state) === 'idle') await session.process?.end('parked');
}

/** Call it in the session's lane. `refusal` begins the sentence that names any work in the way. */
export async function parkOrRefuse(session: LiveSession, refusal: string): Promise<void> {
  session.process?.catchUp();
  const { state } = session;
  if (!hasWork(state)) return session.process?.end('parked');
  const message = `${refusal} while "${state.title}" has work: ${describeWork(state)}. Wait for it, or stop it.`;
  throw new HoldfastError('conflict', message, { tasks: agentTasks(state) });
}
