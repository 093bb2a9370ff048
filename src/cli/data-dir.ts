import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import envPaths from 'env-paths';

/** No shell expands the `~` of `--flag=~/path`. */
export const absolute = (path: string): string => resolve(path.replace(/^~(?=\/|$)/, homedir));

export const dataDirOf = (command: Command): string =>
  absolute(command.optsWithGlobals<{ dataDir?: string }>().dataDir || envPaths('holdfast', { suffix: '' }).data);
