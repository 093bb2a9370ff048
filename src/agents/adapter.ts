import type { Capabilities, Conversation, Offer } from '../protocol/agents.ts';
import type { NewEvent } from '../protocol/events.ts';
import type { AgentRequest, Answer } from '../protocol/requests.ts';
import type { SessionState } from '../protocol/session.ts';
import type { SettingName, Settings } from '../protocol/settings.ts';
import type { Task } from '../protocol/tasks.ts';
import type { Rewind } from '../protocol/workspace.ts';

export type Environment = Record<string, string>;

/** Everything that a new process starts from. */
export interface LaunchContext {
  settings: Settings;
  /** The agent's whole environment, `settings.env` included. */
  env: Environment;
  /** The conversation to resume, or null for a new one. */
  conversation: string | null;
  /** What the session has cost so far. */
  spentUsd: number;
  /** Holdfast's own folder, which the agent's file tools must be denied. */
  dataDir: string;
  /** The process is started only to learn what it offers. It should load and save as little as it can. */
  probe: boolean;
}

export interface Launch {
  command: string;
  args: string[];
  env: Environment;
}

export interface Prompt {
  messageId: string;
  text: string;
  /** The agent may read each `path`. */
  attachments: { name: string; mediaType: string; path: string }[];
}

/**
 * A driver's view of its session and its process.
 *
 * `read`, `prompt` and `answer` run inside a step. A step's events, its changes to `memory`, its posted lines and the
 * position in the agent's output are stored together or not at all, so a driver survives a crash by keeping all that
 * matters in `memory` or `state`, and nothing but promises of answers in its own fields.
 */
export interface Link<Memory> {
  /** The session, with this step's events already folded in. Secret settings are hidden. */
  readonly state: SessionState;
  /** Plain JSON, to be changed in place within a step. Do not hold on to it across an `await`. */
  readonly memory: Memory;
  /** When the line in hand was written, which may be long ago; otherwise, now. */
  readonly now: number;
  /** Makes one step of changes that happen outside one. Within a step it just runs `change`. */
  step(change: () => void): void;
  /** An event that would open or close something twice is dropped. */
  emit(event: NewEvent): void;
  /** Tells the session that the agent took a message into the open turn. */
  taken(messageId: string, anchor?: string): void;
  /** Writes one JSON line at once. A crash may lose it, but never tears it. */
  write(frame: unknown): void;
  /** Writes one JSON line exactly once, after this step is stored. */
  post(frame: unknown): void;
  /** Says that the line in hand may hold secrets, so that it is wiped from the disk once this step is stored. */
  wipe(): void;
  offer(offer: Offer): void;
  /** Keeps output for a task whose agent has no file of it. */
  appendOutput(taskId: string, text: string): void;
  /** Aborts when the process ends or Holdfast lets go of it. */
  readonly closed: AbortSignal;
}

/**
 * Speaks one agent's protocol to one process. A call rejects when the agent refuses it; the runtime owns all deadlines.
 * When a process ends, the runtime closes whatever it left open.
 */
export interface Driver {
  /** Turns one line of output into events. It is not called for lines that are no JSON object. */
  read(frame: Record<string, unknown>): void;
  /** Shakes hands with a new process, and resolves when `context.settings` are in force. */
  start(context: LaunchContext): Promise<void>;
  /** Called in place of `start` for a process that an earlier Holdfast started, once its output so far is read. */
  attached?(): void;
  /** Puts the named settings in force in the running process. Repeating it does no harm. */
  apply(settings: Settings, names: SettingName[]): Promise<void>;
  /** Posts a message, into the running turn if there is one. It stays `sent` until `taken` or `message.held`. */
  prompt(prompt: Prompt): void;
  answer(request: AgentRequest, answer: Answer): void;
  /** Ends the reply and takes back sent messages. Results on their way are kept, unless `everything` is stopping. */
  interrupt(scope: 'reply' | 'everything'): Promise<void>;
  /** Resolves when the agent has accepted the request. The task ends when the agent says so. */
  stopTask?(task: Task): Promise<void>;
  moveToBackground?(toolId: string): Promise<void>;
  /** The agent's own file of a task's output. Holdfast keeps its tail when the task ends. */
  outputFile?(taskId: string): string | undefined;
  /** Undoes file edits made since the message with this anchor. */
  rewindFiles?(anchor: string, preview: boolean): Promise<Rewind>;
}

/** An event with the time at which it happened, where the agent has kept that. */
export type PastEvent = NewEvent & { at?: number };

/** An agent's stored conversations, reached through its own interfaces. */
export interface History {
  list(env: Environment): Promise<Omit<Conversation, 'agent'>[]>;
  /** What was said, as whole turns. */
  read(conversation: string, env: Environment): Promise<PastEvent[]>;
  /** Copies a conversation up to a turn's anchor, or whole, and gives the copy's id. */
  fork(conversation: string, anchor: string | undefined, env: Environment): Promise<string>;
  /** For an agent whose copies get new anchors: the copy's name for each of the original's. */
  renamedAnchors?(copy: string, env: Environment): Promise<Record<string, string>>;
  /** For an agent with no lock of its own: the pid of a process other than `ownPid` that has a conversation open. */
  holder?(conversation: string, ownPid: number | null, env: Environment): Promise<number | undefined>;
  /** For such an agent too: the id of a conversation's last entry, if a program other than Holdfast wrote it. */
  foreignEnd?(conversation: string, env: Environment): string | undefined;
  /** The program and arguments that continue it in a terminal. */
  terminalCommand(conversation: string): string[];
}

export interface Adapter<Memory = unknown> {
  id: string;
  name: string;
  capabilities: Capabilities;
  /** Leaves it out of the list of agents. */
  unlisted?: boolean;
  /** Throws `invalid_request` for a value that no install of this agent accepts. */
  validate?(settings: Settings): void;
  /** Settings that normally change in place, but not in a process that was launched with `launched`. */
  alsoNeedsNewProcess?(launched: Settings, next: Settings): SettingName[];
  /** Throws `agent_not_installed`, saying what was tried. */
  launch(context: LaunchContext): Launch | Promise<Launch>;
  /** The memory that a new process starts with, given that of the session's last one. */
  newMemory(last?: Memory): Memory;
  connect(link: Link<Memory>): Driver;
  history?: History;
}
