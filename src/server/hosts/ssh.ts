import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { HoldfastError, messageOf } from '../../protocol/errors.ts';
import type { Address } from './address.ts';
import { sshArguments } from './ssh-command.ts';
import { sshFailure } from './ssh-failure.ts';
import { GREETING } from './wire.ts';

/**
 * Runs ssh beside a watcher that ends their process group once descriptor 3 closes. So ssh and its jump hosts go when
 * the server does, even by `kill -9` and even if the far side never answers. Descriptor 4 is both its input and its output.
 */
const WITH_LIFELINE =
  '(read -r _ <&3; kill -TERM -$$) </dev/null >/dev/null 2>&1 4<&- & exec ssh "$@" <&4 >&4 3<&- 4<&-';

/** A master connection or a proxy may hold the standard error of ssh long after ssh has ended. */
const LAST_WORDS_MS = 500;

export interface SshLink {
  /** Bytes to and from the bridge. It must be a real socket: on any other stream, Node's HTTP/2 can crash as it closes. */
  socket: Socket;
  /** Resolves with the reason when ssh has ended. */
  ended: Promise<HoldfastError>;
}

/** Resolves when the bridge there is ready, and rejects with the reason if ssh ends first. `signal` ends ssh. */
export async function openSsh(address: Address, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<SshLink> {
  signal.throwIfAborted();
  // Detached, it has a group of its own and no terminal to prompt on.
  const ssh = spawn('/bin/sh', ['-c', WITH_LIFELINE, 'sh', ...sshArguments(address)], {
    env,
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  let stderr = '';
  const ended = new Promise<HoldfastError>((resolve) => {
    ssh.on('error', (cause) => resolve(new HoldfastError('unreachable', `ssh did not start: ${messageOf(cause)}`)));
    ssh.on('close', (status) => resolve(sshFailure(address, status, stderr)));
  });
  if (ssh.pid === undefined) throw await ended;

  const [, , errors, lifeline, socket] = ssh.stdio as [null, null, Socket, Socket, Socket];
  const hangUp = () => {
    lifeline.destroy();
    socket.destroy();
  };
  ssh.on('exit', () => {
    hangUp();
    setTimeout(() => errors.destroy(), LAST_WORDS_MS).unref();
  });
  signal.addEventListener('abort', hangUp);
  // The end of ssh says more than a failed write does.
  socket.on('error', () => {});
  errors.setEncoding('utf8').on('data', (text) => (stderr = `${stderr}${text}`.slice(-4000)));

  const failure = await Promise.race([skipToGreeting(socket), ended]);
  if (failure) throw failure;
  return { socket, ended };
}

function skipToGreeting(output: Socket): Promise<undefined> {
  return new Promise((resolve) => {
    let seen = Buffer.alloc(0);
    output.on('data', function look(chunk: Buffer) {
      seen = Buffer.concat([seen.subarray(-GREETING.length), chunk]);
      const at = seen.indexOf(GREETING);
      if (at < 0) return;
      output.off('data', look).pause();
      output.unshift(seen.subarray(at + GREETING.length));
      resolve(undefined);
    });
  });
}
