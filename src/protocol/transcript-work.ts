import type { EventOf } from './events.ts';
import { type CallRecord, type ItemOf, Slot, type TaskRecord, type TranscriptItem } from './transcript-items.ts';

type WorkSlot = Slot<'work'>;

interface Actor {
  id: number;
  at: number;
  taskId?: string;
  parentToolId?: string;
}

/** The tool calls and tasks of a transcript, which later events go back and change. */
export class WorkItems {
  readonly #top: TranscriptItem[];
  readonly #calls = new Map<string, WorkSlot>();
  readonly #tasks = new Map<string, WorkSlot>();
  /** Running calls, by the subagent that made them. */
  readonly #running = new Map<WorkSlot | undefined, Set<WorkSlot>>();

  constructor(top: TranscriptItem[]) {
    this.#top = top;
  }

  call(toolId: string): WorkSlot | undefined {
    return this.#calls.get(toolId);
  }

  task(taskId: string): WorkSlot | undefined {
    return this.#tasks.get(taskId);
  }

  /** The subagent that acted, if one did. One that began before the first event gets its item here. */
  ownerOf(actor: Actor): WorkSlot | undefined {
    const { taskId, parentToolId } = actor;
    if (!taskId && !parentToolId) return undefined;
    const known = this.#tasks.get(taskId ?? '') ?? this.#calls.get(parentToolId ?? '');
    const owner = known ?? this.#add(actor, { task: taskId ? { id: taskId, kind: 'subagent' } : undefined });
    if (taskId) this.#tasks.set(taskId, owner);
    if (parentToolId && !known) this.#calls.set(parentToolId, owner);
    return owner;
  }

  startCall(event: EventOf<'tool.started'>): WorkSlot {
    const { tool } = event;
    const known = this.#calls.get(tool.id);
    if (known) return known.change({ call: { running: false, ...known.item.call, tool } });
    const slot = this.#add(event, { call: { tool, running: true } }, this.ownerOf(event));
    this.#calls.set(tool.id, slot);
    this.#running.set(slot.owner, (this.#running.get(slot.owner) ?? new Set<WorkSlot>()).add(slot));
    return slot;
  }

  /** Gives up a call's item, so that its end changes nothing. */
  release(toolId: string): WorkSlot | undefined {
    const slot = this.#calls.get(toolId);
    this.#calls.delete(toolId);
    if (slot) this.#running.get(slot.owner)?.delete(slot);
    return slot;
  }

  changeCall(slot: WorkSlot, change: Partial<CallRecord>): WorkSlot {
    const { call } = slot.item;
    return call ? slot.change({ call: { ...call, ...change } }) : slot;
  }

  endCall(slot: WorkSlot, result?: CallRecord['result']): WorkSlot {
    this.#running.get(slot.owner)?.delete(slot);
    // A subagent in the background outlives the call that started it.
    if (!slot.item.task) this.endCallsOf(slot);
    return this.changeCall(slot, { running: false, result });
  }

  /** Ends what a subagent left running, or what the main agent did. */
  endCallsOf(owner: WorkSlot | undefined): void {
    for (const slot of this.#running.get(owner) ?? []) this.endCall(slot);
    this.#running.delete(owner);
  }

  endAllCalls(): void {
    for (const owner of this.#running.keys()) this.endCallsOf(owner);
  }

  startTask(event: EventOf<'task.started'>): WorkSlot {
    const { task } = event;
    const call = this.#calls.get(task.toolId ?? '');
    const slot =
      call && !call.item.task ? call.change({ task }) : this.#add(event, { task }, this.task(task.parentId ?? ''));
    this.#tasks.set(task.id, slot);
    return slot;
  }

  changeTask(id: string, change: Partial<TaskRecord>): TaskRecord {
    const slot = this.#tasks.get(id);
    const task = { ...slot?.item.task, ...change, id };
    slot?.change({ task });
    return task;
  }

  #add({ id, at }: Actor, work: Pick<ItemOf<'work'>, 'call' | 'task'>, owner?: WorkSlot): WorkSlot {
    return new Slot<'work'>({ kind: 'work', id, at, ...work, steps: [] }, this.#top, owner);
  }
}
