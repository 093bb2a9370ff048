import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { HoldfastError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { tell } from './output.ts';

const SLOW_PIPE_MS = 3000;
const SILENT_PARENT_MS = 100;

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
  return new TextDecoder().decode(Buffer.concat(chunks));
}
