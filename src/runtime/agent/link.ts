import type { Link } from '../../agents/adapter.ts';
import type { KeeperLine } from '../../process/detached.ts';
import type { Offer } from '../../protocol/agents.ts';
import type { NewEvent } from '../../protocol/events.ts';
import type { SessionState } from '../../protocol/session.ts';
import { goesNext } from '../../protocol/status.ts';
import type { Journal } from '../session/journal.ts';
import type { Run } from '../session/records.ts';
import type { TaskOutputs } from '../session/task-output.ts';
import { onDisk } from '../storage.ts';

/** Failures that the next message would only repeat. */
const LASTING_FAILURES = new Set(['usage_limit', 'spending_limit', 'not_logged_in']);

/** Drivers key their tables by the agent's ids. One such as `__proto__` or `constructor` must find nothing inherited. */
function withBareTables(memory: unknown): unknown {
  for (const table of Object.values(memory ?? {})) {
    if (table && Object.getPrototypeOf(table) === Object.prototype) Object.setPrototypeOf(table, null);
  }
  return memory;
}

interface Parts {
  journal: Journal;
  line: KeeperLine;
  outputs: TaskOutputs;
  closed: AbortSignal;
  onTaskEnd(taskId: string): void;
  onTurnEnd(): void;
  onSecret(): void;
}

/** What a driver is given: its session's journal and its process's input. */
export class SessionLink implements Link<unknown> {
  readonly closed: AbortSignal;
  /** When the line being read was written. */
  writtenAt: number | undefined;
  readonly #parts: Parts;
  readonly #journal: Journal;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#journal = parts.journal;
    this.closed = parts.closed;
  }

  get state(): SessionState {
    return this.#journal.state;
  }

  get memory(): unknown {
    const { records, isInStep } = this.#journal;
    return withBareTables(isInStep ? records.edit('memory') : records.get('memory'));
  }

  get now(): number {
    return this.writtenAt ?? Date.now();
  }

  /** A driver may still be finishing a call after its process has gone. It must not touch the next one's session. */
  step(change: () => void): void {
    if (!this.closed.aborted) this.#journal.step(change);
  }

  emit(event: NewEvent): void {
    if (this.closed.aborted) return;
    if (event.type === 'task.ended') this.#parts.onTaskEnd(event.taskId);
    if (event.type === 'turn.ended') this.#parts.onTurnEnd();
    this.#journal.emit(event, this.now);
    if (event.type !== 'turn.ended' || !event.error || !LASTING_FAILURES.has(event.error.code)) return;
    for (const { id } of this.state.messages.filter(goesNext)) {
      this.emit({ type: 'message.held', messageId: id, reason: event.error.message });
    }
  }

  taken(messageId: string, anchor?: string): void {
    const content = this.#journal.waitingMessage(messageId);
    if (!content) return;
    this.emit({ type: 'message.taken', messageId, text: content.text, attachments: content.attachments, anchor });
  }

  write(frame: unknown): void {
    this.#parts.line.write(JSON.stringify(frame));
  }

  post(frame: unknown): void {
    this.step(() => {
      const index = ++(this.#journal.records.edit('run') as Run).posted;
      onDisk(() => this.#parts.line.stage(index, JSON.stringify(frame)));
      this.#journal.afterwards(() => this.#parts.line.deliver(index));
    });
  }

  wipe(): void {
    this.#parts.onSecret();
  }

  offer(offer: Offer): void {
    this.step(() => this.#journal.records.set('offer', offer));
  }

  appendOutput(taskId: string, text: string): void {
    onDisk(() => this.#parts.outputs.append(taskId, text));
  }
}
