import type { EventOf, NewEvent, SessionEvent } from './events.ts';
import type { SessionState } from './session.ts';
import { applyPatch, given } from './settings-patch.ts';
import type { EndedTask } from './tasks.ts';

const ENDED_TASKS_KEPT = 8;

export const byId = <Item extends { id: string }>(items: readonly Item[], id: string | undefined): Item | undefined =>
  items.find((item) => item.id === id);

const without = <Item extends { id: string }>(items: Item[], id: string) => items.filter((item) => item.id !== id);

const changed = <Item extends { id: string }>(items: Item[], id: string, change: Partial<Item>) =>
  items.map((item) => (item.id === id ? { ...item, ...change } : item));

/** The history of a fork or an import is older than its session. */
const latest = (state: SessionState, event: SessionEvent) => Math.max(state.updatedAt, event.at);

export function initialState({ sessionId, agent, settings, at }: EventOf<'session.created'>): SessionState {
  return {
    id: sessionId,
    agent,
    title: '',
    createdAt: at,
    updatedAt: at,
    archived: false,
    unread: false,
    worktree: null,
    settings,
    pendingSettings: null,
    inForce: {},
    pid: null,
    conversation: null,
    turn: null,
    messages: [],
    tasks: [],
    endedTasks: [],
    requests: [],
    expecting: null,
    usage: { costUsd: 0, inputTokens: 0, outputTokens: 0 },
    context: null,
    limits: [],
    absence: null,
  };
}

/** Only what this admits enters a log, so whatever opens does so once and closes once. */
export function admits(state: SessionState, event: NewEvent): boolean {
  switch (event.type) {
    case 'turn.started':
      return !state.turn;
    case 'turn.ended':
      return state.turn?.id === event.turnId;
    case 'text.delta':
    case 'thinking.delta':
      return !!state.turn && event.text !== '';
    case 'message.taken':
      return !!state.turn && !!byId(state.messages, event.messageId);
    case 'message.sent':
    case 'message.held':
    case 'message.removed':
      return !!byId(state.messages, event.messageId);
    case 'task.started':
      return !byId(state.tasks, event.task.id);
    case 'task.updated':
      return !!(byId(state.tasks, event.taskId) ?? byId(state.endedTasks, event.taskId));
    case 'task.stopping':
    case 'task.stop_failed':
    case 'task.ended':
      return !!byId(state.tasks, event.taskId);
    case 'request.opened':
      return !byId(state.requests, event.request.id);
    case 'request.closed':
      return !!byId(state.requests, event.requestId);
    case 'process.started':
      return state.pid === null;
    case 'process.ended':
      return state.pid !== null;
    case 'conversation.changed':
      return state.conversation !== event.conversation;
    case 'session.settled':
      return !!state.expecting;
    default:
      return true;
  }
}

/** Pure. An event that changes nothing gives back the same object, which is how streaming stays cheap. */
export function fold(state: SessionState, event: SessionEvent): SessionState {
  switch (event.type) {
    case 'session.created':
      return initialState(event);
    case 'session.updated':
      return { ...state, ...given(event.change), absence: event.change.unread === false ? null : state.absence };
    case 'session.stopped':
      return { ...state, expecting: { kind: 'silence' } };
    case 'session.settled':
      return { ...state, expecting: null };
    case 'session.attached':
      return { ...state, absence: event.absence, unread: true };

    case 'settings.changed':
      return { ...state, settings: applyPatch(state.settings, event.change) };
    case 'settings.deferred':
      return { ...state, pendingSettings: event.change };
    case 'settings.reported':
      return { ...state, inForce: event.inForce };

    case 'process.started':
      return { ...state, pid: event.pid };
    case 'process.ended':
      return { ...state, pid: null, expecting: null };
    case 'conversation.changed':
      return { ...state, conversation: event.conversation };

    case 'message.stored': {
      const { message } = event;
      const messages = byId(state.messages, message.id)
        ? state.messages.map((old) => (old.id === message.id ? message : old))
        : [...state.messages, message];
      return { ...state, messages, updatedAt: latest(state, event), archived: false };
    }
    case 'message.sent':
      return {
        ...state,
        messages: changed(state.messages, event.messageId, { state: 'sent', reason: undefined }),
        expecting: state.expecting?.kind === 'silence' ? null : state.expecting,
      };
    case 'message.held':
      return { ...state, messages: changed(state.messages, event.messageId, { state: 'held', reason: event.reason }) };
    case 'message.removed':
    case 'message.taken':
      return { ...state, messages: without(state.messages, event.messageId) };

    case 'turn.started': {
      const turn = { id: event.turnId, cause: event.cause, startedAt: event.at, hasText: false };
      const woke = event.cause === 'task' && state.expecting?.kind === 'wake';
      return { ...state, turn, expecting: woke ? afterWaking(state, event.taskIds) : state.expecting };
    }
    case 'turn.ended':
      return {
        ...state,
        turn: null,
        updatedAt: latest(state, event),
        unread: state.unread || event.status !== 'interrupted',
      };
    case 'text.delta':
      return !state.turn || state.turn.hasText ? state : { ...state, turn: { ...state.turn, hasText: true } };

    case 'task.started':
      return { ...state, tasks: [...state.tasks, event.task], endedTasks: without(state.endedTasks, event.task.id) };
    case 'task.updated':
      return byId(state.tasks, event.taskId)
        ? { ...state, tasks: changed(state.tasks, event.taskId, given(event.change)) }
        : { ...state, endedTasks: changed(state.endedTasks, event.taskId, given(event.change)) };
    case 'task.stopping':
      return { ...state, tasks: changed(state.tasks, event.taskId, { stopping: true, stopError: undefined }) };
    case 'task.stop_failed':
      return { ...state, tasks: changed(state.tasks, event.taskId, { stopping: undefined, stopError: event.message }) };
    case 'task.ended':
      return endTask(state, event);

    case 'request.opened':
      return { ...state, requests: [...state.requests, event.request] };
    case 'request.closed':
      return { ...state, requests: without(state.requests, event.requestId) };

    case 'usage.reported':
      return addUsage(state, event);
    case 'limit.reported':
      return { ...state, limits: [...state.limits.filter(({ name }) => name !== event.limit.name), event.limit] };

    default:
      return state;
  }
}

/**
 * An agent picks up what woke it some time before its turn shows. Where there was more than one thing to hear (a second
 * task's end, or a monitor's last line and then its end), another turn may follow this one.
 */
function afterWaking({ endedTasks }: SessionState, taskIds: string[] = []): SessionState['expecting'] {
  const mayBeMore = taskIds.length > 1 || byId(endedTasks, taskIds[0])?.kind === 'monitor';
  return mayBeMore ? { kind: 'wake', taskIds: [] } : null;
}

function endTask(state: SessionState, event: EventOf<'task.ended'>): SessionState {
  const task = byId(state.tasks, event.taskId);
  if (!task) return state;
  const { stopping, stopError, ports, progress, ...lasting } = task;
  const { outcome, endedBy, summary } = event;
  const ended: EndedTask = { ...lasting, outcome, endedBy, summary, endedAt: event.at };
  const unheard = state.expecting?.kind === 'wake' ? state.expecting.taskIds : [];
  // A task that outlived a failed Stop ends the silence: its result must reach the agent.
  const wakes = event.wakes && !(state.expecting?.kind === 'silence' && stopping);
  return {
    ...state,
    tasks: without(state.tasks, task.id),
    endedTasks: [...state.endedTasks, ended].slice(-ENDED_TASKS_KEPT),
    expecting: wakes ? { kind: 'wake', taskIds: [...unheard, task.id] } : state.expecting,
  };
}

function addUsage(state: SessionState, { spent, context }: EventOf<'usage.reported'>): SessionState {
  const usage = spent && {
    costUsd: state.usage.costUsd + spent.costUsd,
    inputTokens: state.usage.inputTokens + spent.inputTokens,
    outputTokens: state.usage.outputTokens + spent.outputTokens,
  };
  return { ...state, usage: usage ?? state.usage, context: context ?? state.context };
}
