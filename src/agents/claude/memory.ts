import type { PermissionUpdate } from '@anthropic-ai/claude-agent-sdk';
import type { TurnCause } from '../../protocol/turns.ts';
import type { Link } from '../adapter.ts';
import type { FieldTypes } from '../forms.ts';

/** What is needed of a tool call until its result comes. */
export interface OpenCall {
  name: string;
  /** The call's description, or else its command. Claude Code names a task in the same way. */
  label: string;
  command?: string;
  /** What a schedule will say to the agent. */
  prompt?: string;
  timeoutMs?: number;
}

/** What is needed to answer an open request. */
export type OpenAsk =
  | { kind: 'tool'; suggestions?: PermissionUpdate[] }
  | { kind: 'questions'; input: Record<string, unknown> }
  | { kind: 'form'; types: FieldTypes };

/** Stored with the spool position. Agents outlive upgrades, so a later release must read what this one wrote. */
export interface Memory {
  /** Our message ids, by the uuid that they were sent under. A message that is sent again needs a new one. */
  sent: Record<string, string>;
  /** Why the next turn that nobody asked for begins. */
  nextCause: Exclude<TurnCause, 'user'>;
  /** The model's message whose text arrives as deltas, and so must not be logged again when it arrives whole. */
  streaming?: string;
  /** The last entry that the main agent added to its transcript. */
  anchor?: string;
  /** The kind of API error in the open turn. */
  apiError?: string;
  /** The open turn was told to end. */
  interrupted?: boolean;
  calls: Record<string, OpenCall>;
  asks: Record<string, OpenAsk>;
  /** The tool call of each task that is still in the foreground. */
  foreground: Record<string, string>;
  /** The last whole set of tasks that Claude Code announced. */
  announced: { task_id: string; run_id?: string }[];
  /** Recent runs of tasks that have ended, so that a late frame does not list one again. */
  endedRuns: string[];
  outputFiles: Record<string, string>;
  /** The permission mode that Holdfast last set or heard of. */
  mode?: string;
  /** The working folder, unless a change of it is unanswered. */
  folder?: string;
  /** The ids that this process's conversation has had. Its tasks' files are kept under one of them. */
  conversations: string[];
  /** What each listed schedule will say to the agent. */
  schedulePrompts: Record<string, string>;
  /** Those that the agent saved in the project, which its list of schedules leaves out. */
  durableSchedules: string[];
  /** The prompts of cancelled schedules. This outlasts the process, since a resumed conversation brings its schedules back. */
  cancelledSchedules: Record<string, string>;
  launch: LaunchFacts;
}

interface LaunchFacts {
  appendedPrompt?: string;
  /** The model that the user's environment names. */
  model?: string;
  /** What was in force before Holdfast changed anything. */
  defaults?: { model?: string | null; effort?: string | null };
  /** The user's own limit on background commands. */
  shellTimeoutMs?: number;
  tempFolder?: string;
  /** Where conversations are stored. */
  configFolder?: string;
}

export type ClaudeLink = Link<Memory>;

export const newMemory = (last?: Memory): Memory => ({
  sent: {},
  nextCause: 'task',
  calls: {},
  asks: {},
  foreground: {},
  announced: [],
  endedRuns: [],
  outputFiles: {},
  conversations: [],
  schedulePrompts: {},
  durableSchedules: [],
  cancelledSchedules: last?.cancelledSchedules ?? {},
  launch: { configFolder: last?.launch.configFolder },
});
