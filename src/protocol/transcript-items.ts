import type { EventOf } from './events.ts';
import type { Attachment } from './messages.ts';
import type { AgentRequest, Answer } from './requests.ts';
import type { SettingsPatch } from './settings.ts';
import type { EndedTask, Task } from './tasks.ts';
import type { ToolCall, ToolResult } from './tools.ts';
import type { TurnCause, TurnError } from './turns.ts';

/** All that the events say of a task. One that began before the first of them has little more than its id. */
export type TaskRecord = Pick<Task, 'id'> & Partial<EndedTask>;

export interface RequestRecord {
  request: AgentRequest;
  /** Absent while it is open. With no `answer` it expired, and `reason` says why. */
  closed?: { answer?: Answer; reason?: string };
}

export interface CallRecord {
  tool: ToolCall;
  /** False with no `result` when it went with its turn, its subagent or its process. */
  running: boolean;
  result?: ToolResult;
  approval?: RequestRecord;
}

export type ItemBody =
  /** `opens` is the turn that it began; a message steered into a running turn has none. */
  | { kind: 'message'; messageId: string; text: string; attachments: Attachment[]; opens?: string }
  | { kind: 'text'; text: string }
  | { kind: 'thinking'; text: string }
  /** A tool call, a task, or a call and the task that it became. `steps` is what a subagent did. */
  | { kind: 'work'; call?: CallRecord; task?: TaskRecord; steps: TranscriptItem[] }
  /** Stands where a task ended. `woke` says that the turn just after it is the agent's reaction. */
  | { kind: 'task_end'; task: TaskRecord; woke?: boolean }
  /** Opens a turn that nobody asked for, unless the `task_end` before it says as much. */
  | { kind: 'wake'; cause: Exclude<TurnCause, 'user'>; tasks: TaskRecord[] }
  | ({ kind: 'request' } & RequestRecord)
  | { kind: 'settings'; change: SettingsPatch; by: 'user' | 'agent' }
  | { kind: 'notice'; level: EventOf<'notice'>['kind']; text: string }
  /** `reply` is the last thing that the agent said in the turn. */
  | {
      kind: 'turn_end';
      turnId: string;
      status: EventOf<'turn.ended'>['status'];
      error?: TurnError;
      startedAt?: number;
      reply?: string;
    };

/** `id` and `at` are those of the event that began it. */
export type TranscriptItem = ItemBody & { id: number; at: number };
export type ItemOf<Kind extends TranscriptItem['kind']> = Extract<TranscriptItem, { kind: Kind }>;

/** Where an item is: at the top of a transcript, or among the steps of its `owner`. */
export class Slot<Kind extends TranscriptItem['kind'] = TranscriptItem['kind']> {
  readonly owner: Slot<'work'> | undefined;
  readonly #list: TranscriptItem[];
  readonly #index: number;

  constructor(item: ItemOf<Kind>, top: TranscriptItem[], owner?: Slot<'work'>) {
    this.owner = owner;
    this.#list = owner?.item.steps ?? top;
    this.#index = this.#list.push(item) - 1;
    owner?.change({});
  }

  get item(): ItemOf<Kind> {
    return this.#list[this.#index] as ItemOf<Kind>;
  }

  /** Puts an item of another kind in its place. */
  become<Next extends TranscriptItem['kind']>(item: ItemOf<Next>): Slot<Next> {
    this.#list[this.#index] = item;
    return (this as unknown as Slot<Next>).change({});
  }

  /** Replaces the item and each one around it, so that a view can tell what changed by identity. */
  change(change: Partial<ItemOf<Kind>>): this {
    this.#list[this.#index] = { ...this.item, ...change };
    this.owner?.change({});
    return this;
  }
}
