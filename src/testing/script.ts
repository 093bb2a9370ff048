/** One answer of the model. Its parts come in this order: `think`, `say`, `words`, `gate`, `tool`. */
export interface Reply {
  think?: string;
  say?: string;
  /** Streams this many `w<n>:<epoch ms> ` tokens, so that a reader can measure each one's delay. */
  words?: number;
  /** The pause after each of the `words`. */
  everyMs?: number;
  /** Holds the stream open until `model.open` has been called with this name. */
  gate?: string;
  /** The agent's own name for a tool to call. */
  tool?: string;
  /** The tool's arguments. A string goes to a free-form tool of the Responses API, such as `apply_patch`. */
  input?: Record<string, unknown> | string;
  /** The tool's namespace, in the Responses API. */
  namespace?: string;
  /** Fails the request with this HTTP status. */
  status?: number;
  /** Fields for the `error` object of that failure. */
  error?: Record<string, unknown>;
  headers?: Record<string, string>;
}

/** One entry of a conversation. Tool results and the agent's own notes are left out. */
export type Entry = { from: 'user'; text: string } | { from: 'model' };

/** Where a conversation stands: its last prompt, and how many replies have followed that. */
export interface Cue {
  prompt: string;
  step: number;
}

const SCRIPT = /SCRIPT\(([\w-]+)\)/g;
const TASK_RESULT = '<task-notification>';

/** Text that makes the model give these replies in turn. Put it in a prompt or in a task's description. */
export const script = (...replies: Reply[]): string =>
  `SCRIPT(${Buffer.from(JSON.stringify(replies)).toString('base64url')})`;

/** Whether text calls for a reply even when it comes wrapped as the agent's own note. */
export const isDirection = (text: string): boolean => text.includes(TASK_RESULT) || text.search(SCRIPT) >= 0;

export function cueOf(entries: Entry[]): Cue {
  let cue: Cue = { prompt: '', step: 0 };
  for (const entry of entries) {
    cue = entry.from === 'user' ? { prompt: entry.text, step: 0 } : { ...cue, step: cue.step + 1 };
  }
  return cue;
}

export function scriptedReply({ prompt, step }: Cue): Reply {
  const encoded = [...prompt.matchAll(SCRIPT)].at(-1)?.[1];
  if (encoded) {
    const replies: Reply[] = JSON.parse(Buffer.from(encoded, 'base64url').toString());
    return replies[step] ?? { say: 'DONE' };
  }
  if (prompt.includes(TASK_RESULT)) return { say: `WOKE ${/<status>(\w+)/.exec(prompt)?.[1] ?? 'event'}` };
  return { say: `ECHO ${prompt.trim().slice(-200)}` };
}
