import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { HoldfastError } from '../protocol/errors.ts';
import type { Environment } from './adapter.ts';

/** Where installers put programs. A server started by a desktop or by ssh often has none of them on its PATH. */
const USUAL_FOLDERS = [
  '~/.local/bin',
  '~/bin',
  '~/.npm-global/bin',
  '~/.bun/bin',
  '~/.volta/bin',
  '~/.cargo/bin',
  '~/.local/share/pnpm',
  '~/Library/pnpm',
];

const FOLDERS_LISTED = 6;

export interface Program {
  /** The product's name, for the error. */
  name: string;
  /** A program's name, or its path, which may start with `~`. A path is the only place that is tried. */
  command: string;
  /** A sentence that says how to install it. */
  install: string;
  /** Folders of its own installer. */
  folders?: string[];
}

/** Gives the program's absolute path, or throws `agent_not_installed`. */
export function findProgram({ name, command, install, folders = [] }: Program, env: Environment): string {
  const expand = (path: string) => path.replace(/^~(?=\/)/, () => env.HOME ?? homedir());
  // A relative entry of PATH would let the session's folder supply the agent.
  const onPath = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const elsewhere = [...folders, ...USUAL_FOLDERS, dirname(process.execPath)];
  const isPath = command.includes('/');
  const candidates = isPath ? [command] : [...onPath, ...elsewhere].map((folder) => join(folder, command));

  const found = candidates.map(expand).find((path) => isAbsolute(path) && isProgram(path));
  if (found) return found;
  const tried = isPath
    ? `Tried \`${command}\`, which is not the absolute path of a program.`
    : `Looked for \`${command}\` in ${elsewhere.join(', ')}, and on the PATH (${listed(onPath)}).`;
  throw new HoldfastError('agent_not_installed', `${name} was not found. ${install} ${tried}`);
}

/** A PATH can run to thousands of characters, and a short one is the kind that explains a miss. */
function listed(folders: string[]): string {
  const distinct = [...new Set(folders)];
  if (distinct.length > FOLDERS_LISTED) return `${distinct.length} folders`;
  return distinct.join(', ') || 'empty';
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
