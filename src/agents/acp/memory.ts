import type { Offer } from '../../protocol/agents.ts';
import type { ToolCall } from '../../protocol/tools.ts';
import type { Link } from '../adapter.ts';
import type { RpcId } from '../json-rpc.ts';
import type { PermissionOption } from './frames.ts';

/** The settings that an agent offers as lists, in the order to set them: the model decides which efforts there are. */
export const PICKED = ['model', 'effort', 'permissionMode'] as const;

export type Picked = (typeof PICKED)[number];

export interface Picker {
  /** Absent for an agent that has a method of its own for this setting. */
  configId?: string;
  current: string;
  choices: Offer['commands'];
}

/** The `session/prompt` that has not been answered. */
interface Reply {
  cancelled?: boolean;
  /** Reasons given with denials. The protocol has no field for them, so they follow as a prompt. */
  reasons: string[];
}

export interface Memory {
  sessionId: string;
  version?: string;
  takesImages: boolean;
  /** Until the first prompt, all that the agent says is a replay of history. */
  prompted: boolean;
  pickers: Partial<Record<Picked, Picker>>;
  commands: Offer['commands'];
  reply: Reply | null;
  /** The agent's id for the message that it is writing; null after anything else. */
  paragraph: string | null;
  /** Calls that have not ended, with the latest output of each. */
  tools: Record<string, { call: ToolCall; output?: string }>;
  requests: Record<string, { rpcId: RpcId; toolId: string; options: PermissionOption[] }>;

  /** The folder that the conversation is bound to. */
  cwd?: string;
  /** What the agent chose when nothing was asked for. A resumed session no longer shows that. */
  defaults: Partial<Record<Picked, string>>;
  /** An agent tells only the efforts of the model in force, so they are learnt a model at a time. */
  efforts: Record<string, string[]>;
  /** The agent's running total for the conversation. */
  costUsd: number;
}

export type AcpLink = Link<Memory>;

export const newMemory = (last?: Memory): Memory => ({
  sessionId: '',
  takesImages: false,
  prompted: false,
  pickers: {},
  commands: [],
  reply: null,
  paragraph: null,
  tools: {},
  requests: {},
  cwd: last?.cwd,
  defaults: last?.defaults ?? {},
  efforts: last?.efforts ?? {},
  costUsd: last?.costUsd ?? 0,
});
