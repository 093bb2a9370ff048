import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import envPaths from 'env-paths';
import { HoldfastError } from '../protocol/errors.ts';
import { shellWord } from '../protocol/format.ts';

/** No shell expands the `~` of `--flag=~/path`. */
export const absolute = (path: string): string => resolve(path.replace(/^~(?=\/|$)/, homedir));

const isNamedIn = (command: Command) => command.getOptionValueSourceWithGlobals('dataDir') === 'cli';

export function dataDirOf(command: Command): string {
  const { dataDir } = command.optsWithGlobals<{ dataDir?: string }>();
  // In a script this is a variable that was not set, and `down` must not then end the person's own work.
  if (!dataDir && isNamedIn(command)) throw new HoldfastError('invalid_request', '--data-dir: must not be empty');
  return absolute(dataDir || envPaths('holdfast', { suffix: '' }).data);
}

/** A command for the person to run next, on the same data folder. */
export function suggest(command: Command, ...words: string[]): string {
  return ['holdfast', ...words, ...(isNamedIn(command) ? ['--data-dir', dataDirOf(command)] : [])]
    .map(shellWord)
    .join(' ');
}
