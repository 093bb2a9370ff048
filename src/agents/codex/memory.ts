import type { ToolCall } from '../../protocol/tools.ts';
import type { Link } from '../adapter.ts';
import type { FieldTypes } from '../forms.ts';
import type { JsonRpc, RpcId } from '../json-rpc.ts';

/** The main agent's thread, or a subagent's. A subagent's task has its thread's id. */
interface Thread {
  /** The turn that runs. */
  turnId?: string;
  /** Open items whose words have come as deltas. A plan streams in the middle of its message. */
  streamed: string[];
  /** The item that it last spoke in. */
  speaking?: string;
  /** Codex's running total, which it also repeats unchanged. */
  tokens?: number;
  /** The model has closed this subagent, which ends all that it started. */
  closed?: boolean;
  /** How a subagent began. */
  origin?: { title: string; toolId: string; parentId?: string };
}

/** A command that has not ended. Once it is a task, that has the command's id. */
export interface Command {
  threadId: string;
  command: string;
  startedAt: number;
  /** The end of its output, until it becomes a task. */
  output: string;
  /** The start, and the length in bytes, of all that has been streamed. */
  opening: string;
  printed: number;
  deltas: number;
}

/** A task's result that the main agent has not heard. */
export interface Result {
  taskId: string;
  report: string;
  /** Whether it starts a turn. If not, it goes along with the next message. */
  wakes: boolean;
  /** The input that is taking it to the agent. */
  inputId?: string;
  /** Set during the turn that the task ended in, since the model may yet hear of it from Codex. */
  unaided?: Unaided;
  /** Codex has been asked whether the model collected it. */
  releasing?: boolean;
}

/** What must happen for a thread's model to have heard a result from Codex. */
export interface Unaided {
  threadId: string;
  /** How many more of the model's replies must end. */
  repliesNeeded: number;
  /** For a command: the model must also collect it. */
  processId?: string;
}

/** An open request, and what each answer to it sends back. */
export interface OpenRequest {
  rpcId: RpcId;
  threadId: string;
  replies: { allow: unknown; always?: unknown; deny: unknown } | { form: FieldTypes } | 'answers';
}

export interface Memory {
  mainThread: string;
  threads: Record<string, Thread>;
  commands: Record<string, Command>;
  /** Edits in progress. Codex's request to approve one only names it. */
  edits: Record<string, ToolCall>;
  requests: Record<string, OpenRequest>;
  /** Inputs that the agent has not taken, each with the turn that Codex has accepted it for. */
  inputs: Record<string, string | null>;
  lastEndedTurn?: string;
  results: Result[];
  /** The `systemPrompt` that the conversation has been given. */
  systemPrompt?: string;
}

/** What each part of the driver works with. */
export interface Codex {
  link: Link<Memory>;
  rpc: JsonRpc;
}

/** Results that an earlier process never heard go along with the next message. */
export const newMemory = (last?: Memory): Memory => ({
  mainThread: '',
  threads: {},
  commands: {},
  edits: {},
  requests: {},
  inputs: {},
  results: last?.results.map(({ taskId, report }) => ({ taskId, report, wakes: false })) ?? [],
  systemPrompt: last?.systemPrompt,
});

export function threadOf({ memory }: Link<Memory>, threadId: string): Thread {
  memory.threads[threadId] ??= { streamed: [] };
  return memory.threads[threadId];
}

/** The task of a subagent's thread; nothing for the main one, which Codex may speak of before it has named it. */
export const subagentOf = ({ memory }: Link<Memory>, threadId: string): string | undefined =>
  !memory.mainThread || threadId === memory.mainThread ? undefined : threadId;

/** The fields that mark an event as a subagent's. */
export const actorOf = (link: Link<Memory>, threadId: string) => ({
  taskId: subagentOf(link, threadId),
  parentToolId: threadOf(link, threadId).origin?.toolId,
});
