import { stripVTControlCharacters } from 'node:util';
import { HoldfastError } from '../../protocol/errors.ts';
import type { Address } from './address.ts';
import { NOT_INSTALLED } from './ssh-command.ts';

const SSH_FAILED = 255;

/** Words from another machine, made fit for one line of a page or a terminal. */
export const plain = (text: string): string =>
  stripVTControlCharacters(text.slice(-600))
    .replace(/[\s\p{C}]+/gu, ' ')
    .trim();

/** Says why ssh ended, and what to do. The error `needsPerson` when trying again soon is of no use. */
export function sshFailure({ destination, command }: Address, status: number | null, stderr: string): HoldfastError {
  const said = plain(stderr);
  const sshSaid = (pattern: RegExp) => status === SSH_FAILED && pattern.test(stderr);
  if (status === NOT_INSTALLED) {
    return new HoldfastError(
      'not_found',
      `There is no \`${command || 'holdfast'}\` on ${destination}. Install Node 20.19 or later there, run \`npm pack\` in ` +
        "Holdfast's folder here, copy the file over and run `npm install -g FILE`. If it is installed already, " +
        'add the host again with its path as the command.',
    );
  }
  if (sshSaid(/IDENTIFICATION HAS CHANGED/)) {
    return new HoldfastError(
      'forbidden',
      `The host key of ${destination} is not the one that ssh knows. Run \`ssh ${destination}\` in a terminal to see the warning.`,
    );
  }
  if (sshSaid(/Host key verification failed/)) {
    return new HoldfastError(
      'forbidden',
      `ssh does not know the host key of ${destination} yet. Run \`ssh ${destination}\` once in a terminal, and check the key.`,
    );
  }
  if (sshSaid(/Permission denied \(|Too many authentication failures/)) {
    return new HoldfastError(
      'forbidden',
      `${destination} refused the login. Holdfast cannot type a password: load your key with \`ssh-add\`, install ` +
        `one there with \`ssh-copy-id ${destination}\`, or open a master connection yourself. (${said})`,
    );
  }
  return new HoldfastError('unreachable', `The link to ${destination} ended${said ? `: ${said}` : '.'}`);
}
