import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import envPaths from 'env-paths';
import { shellWord } from '../protocol/format.ts';

/** No shell expands the `~` of `--flag=~/path`. */
export const absolute = (path: string): string => resolve(path.replace(/^~(?=\/|$)/, homedir));

export const dataDirOf = (command: Command): string =>
  absolute(command.optsWithGlobals<{ dataDir?: string }>().dataDir || envPaths('holdfast', { suffix: '' }).data);

/** A command for the person to run next, on the same data folder. */
export function suggest(command: Command, ...words: string[]): string {
  const isNamed = command.getOptionValueSourceWithGlobals('dataDir') === 'cli';
  return ['holdfast', ...words, ...(isNamed ? ['--data-dir', dataDirOf(command)] : [])].map(shellWord).join(' ');
}
