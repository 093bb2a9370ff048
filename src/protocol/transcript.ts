import type { EventOf, SessionEvent } from './events.ts';
import { type ItemBody, type ItemOf, type RequestRecord, Slot, type TranscriptItem } from './transcript-items.ts';
import { WorkItems } from './transcript-work.ts';

type Owner = Slot<'work'> | undefined;
type Placed = { item: TranscriptItem };

/**
 * Folds events into what a reader sees. They may begin anywhere in a log, and each costs the same however many came
 * before. Lists grow in place; an item that changes is replaced.
 */
export class TranscriptFold {
  readonly items: TranscriptItem[] = [];
  readonly #work = new WorkItems(this.items);
  /** The words that each agent is in the middle of. News of a task does not cut them in two. */
  readonly #speech = new Map<Owner, Slot<'text' | 'thinking'>>();
  /** How to close each open request. */
  readonly #requests = new Map<string, (closed: RequestRecord['closed']) => Placed>();
  readonly #taskEnds = new Map<string, Slot<'task_end'>>();
  #turn: { opening?: string; startedAt?: number; reply?: string } = {};

  /** Gives the item that the event went into, if it shows at all. */
  add(event: SessionEvent): TranscriptItem | undefined {
    return this.#place(event)?.item;
  }

  stepsOf(taskId: string): TranscriptItem[] {
    return this.#work.task(taskId)?.item.steps ?? [];
  }

  #place(event: SessionEvent): Placed | undefined {
    switch (event.type) {
      case 'turn.started':
        return this.#startTurn(event);
      case 'turn.ended':
        return this.#endTurn(event);
      case 'message.taken': {
        const { messageId, text, attachments } = event;
        const opens = this.#turn.opening;
        this.#turn.opening = undefined;
        return this.#interject(event, { kind: 'message', messageId, text, attachments, opens });
      }

      case 'text.delta': {
        const slot = this.#say(event, 'text');
        if (slot) this.#turn.reply = slot.item.text;
        return slot;
      }
      case 'thinking.delta':
        return this.#say(event, 'thinking');
      case 'subagent.text':
        return this.#say(event, 'text', this.#work.ownerOf(event));

      case 'tool.started':
        if (!this.#work.call(event.tool.id)) this.#speech.delete(this.#work.ownerOf(event));
        return this.#work.startCall(event);
      case 'tool.ended': {
        const slot = this.#work.call(event.toolId);
        return slot && this.#work.endCall(slot, event.result);
      }

      case 'task.started':
        this.#taskEnds.delete(event.task.id);
        return this.#work.startTask(event);
      case 'task.updated': {
        const end = this.#taskEnds.get(event.taskId);
        end?.change({ task: { ...end.item.task, ...event.change } });
        this.#work.changeTask(event.taskId, event.change);
        return this.#work.task(event.taskId) ?? end;
      }
      case 'task.ended':
        return this.#endTask(event);

      case 'request.opened':
        return this.#openRequest(event);
      case 'request.closed':
        return this.#requests.get(event.requestId)?.({ answer: event.answer, reason: event.reason });

      case 'settings.changed':
        return this.#append(event, { kind: 'settings', change: event.change, by: event.by });
      case 'notice':
        return this.#interject(event, { kind: 'notice', level: event.kind, text: event.text });
      case 'process.ended':
        this.#work.endAllCalls();
        return undefined;
      default:
        return undefined;
    }
  }

  #append<Body extends ItemBody>({ id, at }: SessionEvent, body: Body, owner?: Owner): Slot<Body['kind']> {
    return new Slot({ ...body, id, at } as TranscriptItem as ItemOf<Body['kind']>, this.items, owner);
  }

  /** Appends an item after which the main agent's words start afresh. */
  #interject<Body extends ItemBody>(event: SessionEvent, body: Body): Slot<Body['kind']> {
    this.#speech.delete(undefined);
    return this.#append(event, body);
  }

  #say(event: SessionEvent & { text: string }, kind: 'text' | 'thinking', owner?: Owner) {
    const open = this.#speech.get(owner);
    if (open?.item.kind === kind) return open.change({ text: open.item.text + event.text });
    // The break between two paragraphs means nothing when something else stands between them.
    const text = event.text.replace(/^[\r\n]+/, '');
    if (!text) return undefined;
    const slot = this.#append(event, { kind, text }, owner);
    this.#speech.set(owner, slot);
    return slot;
  }

  #startTurn(event: EventOf<'turn.started'>) {
    const { cause, turnId, taskIds = [] } = event;
    this.#turn = { startedAt: event.at, opening: cause === 'user' ? turnId : undefined };
    if (cause === 'user') return undefined;
    const end = taskIds.length === 1 ? this.#taskEnds.get(taskIds[0] ?? '') : undefined;
    if (end && end.item === this.items.at(-1)) return end.change({ woke: true });
    const tasks = taskIds.map((id) => this.#work.task(id)?.item.task ?? { id });
    return this.#interject(event, { kind: 'wake', cause, tasks });
  }

  #endTurn(event: EventOf<'turn.ended'>) {
    const { turnId, status, error } = event;
    const { startedAt, reply } = this.#turn;
    this.#turn = {};
    this.#work.endCallsOf(undefined);
    return this.#interject(event, { kind: 'turn_end', turnId, status, error, startedAt, reply });
  }

  #endTask(event: EventOf<'task.ended'>) {
    const { taskId, outcome, endedBy, summary } = event;
    const task = this.#work.changeTask(taskId, { outcome, endedBy, summary, endedAt: event.at });
    const start = this.#work.task(taskId);
    if (start) this.#work.endCallsOf(start);
    const end = this.#append(event, { kind: 'task_end', task }, start?.owner);
    this.#taskEnds.set(taskId, end);
    return end;
  }

  #openRequest(event: EventOf<'request.opened'>) {
    const { request } = event;
    const call = request.kind === 'approval' ? this.#work.call(request.tool.id) : undefined;
    if (call) {
      this.#requests.set(request.id, (closed) => this.#work.changeCall(call, { approval: { request, closed } }));
      return this.#work.changeCall(call, { approval: { request } });
    }
    const body = { kind: 'request', request } as const;
    const asking = this.#work.release(request.toolId ?? '');
    const slot =
      asking?.become<'request'>({ ...body, id: asking.item.id, at: event.at }) ?? this.#interject(event, body);
    this.#requests.set(request.id, (closed) => slot.change({ closed }));
    return slot;
  }
}

export function transcriptOf(events: Iterable<SessionEvent>): TranscriptItem[] {
  const fold = new TranscriptFold();
  for (const event of events) fold.add(event);
  return fold.items;
}
