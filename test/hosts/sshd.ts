import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { BIN, createSandbox } from '../rig.ts';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** The network between ssh and sshd. */
async function startCable(sshdPort) {
  const sockets = new Set();
  let isCut = false;
  const server = createServer({ noDelay: true }, (near) => {
    if (isCut) return near.destroy();
    const far = connect(sshdPort, '127.0.0.1').setNoDelay();
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.on('error', () => {}).on('close', () => to.destroy()));
      from.pipe(to);
    }
  });
  const cable = {
    port: await listen(server),
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    /** The present connections stay open, and carry nothing back. */
    loseAnswers() {
      for (const socket of sockets) if (socket.remotePort === sshdPort) socket.unpipe().resume();
    },
    restore() {
      isCut = false;
    },
  };
  onTestFinished(() => {
    cable.cut();
    server.close();
  });
  return cable;
}

/** A machine whose Holdfast, Node and keys are known only to an interactive shell, and whose login scripts talk. */
async function createMachine(port) {
  const sandbox = await createSandbox();
  const bin = join(sandbox.home, 'tools');
  mkdirSync(bin);
  symlinkSync(BIN, join(bin, 'holdfast'));
  const env = { ...sandbox.env, PATH: `${bin}:${dirname(process.execPath)}:${sandbox.env.PATH}` };
  const exports = Object.entries(env).map(([name, value]) => `export ${name}='${value}'\n`);
  writeFileSync(join(sandbox.home, '.profile'), '. ~/.bashrc\n');
  writeFileSync(
    join(sandbox.home, '.bashrc'),
    `printf Welcome\ncase $- in *i*) ;; *) return;; esac\n${exports.join('')}`,
  );
  return { ...sandbox, port, cable: await startCable(port) };
}

/**
 * A real sshd on loopback, with throwaway keys and a port for each named machine. The `ssh` in `bin` is the real one
 * under a configuration of its own, which also has the aliases `stranger` (unknown host key) and `keyless`.
 * `configure` adds a user's own lines to that. Only a machine named `jump` forwards, and only to the others.
 */
export async function startSshd(...names) {
  const bin = mkdtempSync(join(tmpdir(), 'holdfast-sshd-'));
  const file = (name) => join(bin, name);
  for (const key of ['host', 'user', 'other'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file(key)]);
  // These keep the ports until sshd takes them, since each machine asks for free ports of its own.
  const placeholders = names.map(() => createServer());
  const machines = await Promise.all(placeholders.map((server) => listen(server).then(createMachine)));

  writeFileSync(
    file('sshd_config'),
    `${machines.map(({ port }) => `ListenAddress 127.0.0.1:${port}`).join('\n')}
    HostKey ${file('host')}
    AuthorizedKeysFile ${file('user.pub')}
    AuthenticationMethods publickey
    DisableForwarding yes
    PermitUserRC no
    PidFile none
    StrictModes no
    ${names.includes('jump') ? `Match LocalPort ${machines[names.indexOf('jump')].port}\nDisableForwarding no` : ''}
    PermitOpen ${machines.map(({ cable }) => `127.0.0.1:${cable.port}`).join(' ')}
    ${machines.map(({ port, home }) => `Match LocalPort ${port}\nSetEnv HOME=${home} SHELL=/bin/bash`).join('\n')}\n`,
  );
  writeFileSync(file('known_hosts'), `known ${readFileSync(file('host.pub'))}`);
  writeFileSync(
    file('ssh_config'),
    `Include ${file('user_config')}
    ${names.map((name, index) => `Host ${name}\nPort ${machines[index].cable.port}`).join('\n')}
    Host stranger
    HostKeyAlias stranger
    Host keyless
    IdentityFile ${file('other')}
    Host !keyless *
    IdentityFile ${file('user')}
    Host *
    HostName 127.0.0.1
    Port ${machines[0].port}
    User ${userInfo().username}
    HostKeyAlias known
    IdentityAgent none
    GlobalKnownHostsFile /dev/null
    UserKnownHostsFile ${file('known_hosts')}\n`,
  );
  writeFileSync(file('ssh'), `#!/bin/sh\nexec /usr/bin/ssh -F ${file('ssh_config')} "$@"\n`, { mode: 0o755 });

  // Run by root, sshd needs this folder, which is otherwise made by its service.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  await Promise.all(placeholders.map((server) => once(server.close(), 'close')));
  const sshd = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', file('sshd_config')], { env: {} });
  onTestFinished(() => {
    sshd.kill();
    rmSync(bin, { recursive: true });
  });
  let log = '';
  sshd.stderr.on('data', (text) => (log += text));
  await once(sshd, 'spawn');
  for (const { port } of machines) await expect.poll(() => log).toContain(`listening on 127.0.0.1 port ${port}.`);
  const configure = (lines) => writeFileSync(file('user_config'), lines);
  return { bin, configure, ...Object.fromEntries(names.map((name, index) => [name, machines[index]])) };
}
