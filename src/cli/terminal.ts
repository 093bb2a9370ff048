import { once } from 'node:events';
import { openSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { ReadStream } from 'node:tty';
import { isAgent } from './guard.ts';
import { paint } from './output.ts';
import { plain } from './plain.ts';

const TYPED_AHEAD_MS = 100;

let keyboard: ReadStream | null | undefined;

/** The person's keyboard, which is there also when standard input carried a piped prompt. */
function findKeyboard(): ReadStream | null {
  if (!process.stderr.isTTY || isAgent()) return null;
  if (process.stdin.isTTY && !process.stdin.readableEnded) return process.stdin;
  try {
    return new ReadStream(openSync('/dev/tty', 'r')).unref();
  } catch {
    return null;
  }
}

export function canAsk(): boolean {
  keyboard ??= findKeyboard();
  return !!keyboard && !keyboard.readableEnded;
}

/** Gives the typed line, or nothing if there is no keyboard, input has ended, or `signal` aborts. */
export async function askLine(question: string, signal?: AbortSignal): Promise<string | undefined> {
  if (!canAsk() || !keyboard) return undefined;
  // Keys that were pressed before the question showed must not answer it.
  keyboard.ref().setRawMode(true).on('data', heedCtrlC).resume();
  await sleep(TYPED_AHEAD_MS);
  keyboard.setRawMode(false).off('data', heedCtrlC);
  process.stderr.write(`${paint('bold', plain(question), process.stderr)} `);
  const lines = createInterface({ input: keyboard, terminal: false, signal });
  const [line]: (string | undefined)[] = await Promise.race([once(lines, 'line'), once(lines, 'close')]);
  lines.close();
  keyboard.unref();
  if (line === undefined) process.stderr.write('\n');
  return line?.trim();
}

function heedCtrlC(keys: Buffer): void {
  if (keys.includes(3)) process.kill(process.pid, 'SIGINT');
}

/** Asks until one of `choices`, or its first letter, is typed. */
export async function choose<const Choice extends string>(
  question: string,
  choices: Choice[],
  signal?: AbortSignal,
): Promise<Choice | undefined> {
  const menu = choices.map((choice) => `[${choice[0]}]${choice.slice(1)}`).join(', ');
  for (;;) {
    const line = (await askLine(`${question} ${menu}:`, signal))?.toLowerCase();
    const chosen = choices.find((choice) => line && choice.startsWith(line));
    if (chosen || line === undefined) return chosen;
  }
}

export const confirm = async (question: string): Promise<boolean> => (await choose(question, ['yes', 'no'])) === 'yes';
