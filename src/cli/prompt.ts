import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { HoldfastError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { tell } from './output.ts';

const SLOW_PIPE_MS = 3000;
const SILENT_PARENT_MS = 100;

export const PROMPT_HELP = 'Put -- before text that starts with a dash. Add --help to see the options.';

/** The words of the command line, then whatever is piped in. */
export async function readPrompt(words: string[]): Promise<string> {
  const typed = words.filter((word, index) => word !== '-' || index < words.length - 1).join(' ');
  const isPiped = words.at(-1) === '-' || (!process.stdin.isTTY && (!typed || (await hasInput())));
  const text = [typed, isPiped ? await readInput() : ''].filter((part) => part.trim()).join('\n\n');
  if (!text) throw new HoldfastError('invalid_request', 'Give a prompt, as an argument or through a pipe.');
  return text;
}

/** A shell's pipe or file is meant as input. A parent program often leaves a socket open, and never writes to it. */
async function hasInput(): Promise<boolean> {
  if (!fstatSync(0).isSocket()) return true;
  try {
    await once(process.stdin, 'readable', { signal: AbortSignal.timeout(SILENT_PARENT_MS) });
    return process.stdin.readableLength > 0;
  } catch {
    process.stdin.destroy();
    return false;
  }
}

async function readInput(): Promise<string> {
  const notice = setTimeout(tell, SLOW_PIPE_MS, 'Waiting for standard input to end. </dev/null skips it.', 'dim');
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of process.stdin) {
      bytes += chunk.length;
      if (bytes > LIMITS.messageBytes) {
        throw new HoldfastError('too_large', `A prompt may be ${LIMITS.messageBytes / 2 ** 20} MiB at most.`);
      }
      chunks.push(chunk);
    }
  } finally {
    clearTimeout(notice);
  }
  const input = Buffer.concat(chunks);
  // A few stray bytes, as in a diff, leave the rest readable. UTF-16 or an image is not.
  if (isUtf8(input) || !input.includes(0)) return new TextDecoder().decode(input);
  throw new HoldfastError(
    'invalid_request',
    'The piped input is not UTF-8 text. Convert it, or name its file in the prompt.',
  );
}
