import { shellQuoted } from '../../protocol/format.ts';
import type { Address } from './address.ts';

/** The exit status of the remote script when there is no Holdfast to run. */
export const NOT_INSTALLED = 96;

const OPTIONS = [
  'BatchMode=yes',
  'ConnectTimeout=15',
  'ServerAliveInterval=5',
  'ServerAliveCountMax=3',
  // What ssh says is the only way to tell a refused login from a network that is down.
  'LogLevel=INFO',
  // The user's forwards and remote command are meant for their terminal.
  'ClearAllForwardings=yes',
  'ForwardX11=no',
  'RemoteCommand=none',
  // It may use a master connection that the user opened, but one of its own would outlive the server.
  'ControlMaster=no',
];

/**
 * Run there by `sh` with the program and the data folder. It is one line with no single quote, so that any login shell
 * passes it on unchanged. A command given to ssh gets a bare environment, so it first asks the user's shell for the
 * one that a terminal has: Holdfast, Node and the agents are on that PATH, and their keys are beside it.
 */
const REMOTE_SCRIPT = [
  'program=$1 data=$2',
  'command eval "$("$SHELL" -lic "exec sh -c \\"echo; echo HOLDFAST_ENV; export -p\\"" </dev/null 2>/dev/null | sed 1,/^HOLDFAST_ENV/d)"',
  'case $program in "~/"*) program=$HOME/$(printf %s "$program" | cut -c3-);; esac',
  'case $data in "~/"*) data=$HOME/$(printf %s "$data" | cut -c3-);; esac',
  'export PATH="$PATH:$HOME/.local/bin:$HOME/.npm-global/bin:/usr/local/bin:/opt/homebrew/bin"',
  `program=$(command -v "$program") && [ -x "$program" ] || exit ${NOT_INSTALLED}`,
  'PATH=$PATH:$(dirname "$program")',
  '[ -z "$data" ] || exec "$program" bridge --data-dir "$data"',
  'exec "$program" bridge',
].join('; ');

export function sshArguments({ destination, command, dataDir = '' }: Address): string[] {
  const remote = ['sh -c', ...[REMOTE_SCRIPT, 'sh', command || 'holdfast', dataDir].map(shellQuoted)].join(' ');
  return ['-T', ...OPTIONS.flatMap((option) => ['-o', option]), '--', destination, remote];
}

/** A command for the user's own terminal that runs `command` there, and nothing here, whatever `command` holds. */
export const overSsh = ({ destination }: Address, command: string): string =>
  `ssh -t ${shellQuoted(destination)} ${shellQuoted(`exec "$SHELL" -lic ${shellQuoted(command.replace(/\p{Cc}/gu, ' '))}`)}`;
