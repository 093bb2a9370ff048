// What a keeper and a server share. A keeper outlives upgrades, so every later release must read this layout.

/** The keeper listens here. It sends a byte when there is new output, and hangs up when the agent is gone. */
export const SOCKET = 'socket';
/** Written last, as JSON. A run that ended without one was lost with its keeper or its machine. */
export const EXIT_FILE = 'exit';

/** The spool is one stream of bytes, cut into files of this size so that what has been read can be deleted. */
export const SEGMENT_BYTES = 1024 * 1024;
export const segmentFile = (index: number): string => `out-${index}`;
/** Starts a spool line of the keeper's own: the time at which the lines after it were written. */
export const STAMP = '\x1e';

/** Lines for the agent that must arrive exactly once, numbered from 1. */
export const inboxFile = (index: number): string => `in-${index}`;
/** On the socket: deliver the inbox up to this number. Saying it twice does no harm. */
export const DELIVER = 'deliver ';
/** On the socket: end the agent. Any other whole line goes to the agent as it is. */
export const END = 'end';

/** The keeper's first line of output. It is told what to run only after that. */
export const LISTENING = 'listening';

/** Given to a keeper on its standard input, so that no secret is in a file or a command line. */
export interface Program {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** The keeper's reply on its standard output. */
export type Started = { pid: number } | { error: string };

export interface Exit {
  code: number | null;
  signal: string | null;
  /** The end of the agent's standard error. */
  stderr: string;
}
