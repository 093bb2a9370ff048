import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { shellWord } from '../../src/protocol/format.ts';
import { BIN, createSandbox, eventually, startServerRig } from '../rig.ts';

export * from '../rig.ts';

function watch(child) {
  const run = {
    child,
    stdout: '',
    stderr: '',
    done: once(child, 'close').then(([code]) => ({ code, stdout: run.stdout, stderr: run.stderr })),
    shows: (text) => expect.poll(() => run.stdout + run.stderr).toMatch(text),
    type: (keys) => child.stdin.write(keys),
  };
  child.stdin.on('error', () => {});
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (run[name] += text));
  return run;
}

/** Adds ways to run the built CLI in a sandbox. */
function withCli(rig) {
  const argv = (args) => [BIN, '--data-dir', rig.dataDir, ...args];
  const options = (env) => ({ cwd: rig.cwd, env: { ...rig.env, ...env } });
  return Object.assign(rig, {
    commandLine: (...args) => [process.execPath, ...argv(args)].map(shellWord).join(' '),
    begin: (args, env = {}) => watch(spawn(process.execPath, argv(args), options(env))),
    holdfast: (...args) => rig.begin(args).done,
    inShell: (line) => watch(spawn('sh', ['-c', line], options({}))).done,
    inTerminal: (line, env = {}) =>
      watch(
        spawn('script', ['-qefc', `exec sh -c ${shellWord(line)}`, '/dev/null'], options({ TERM: 'xterm', ...env })),
      ),

    /** The standard output of a command that must succeed. */
    async output(...args) {
      const result = await rig.holdfast(...args);
      expect(result).toMatchObject({ code: 0 });
      return result.stdout;
    },
    json: async (...args) => JSON.parse(await rig.output(...args, '--json')),
    address: () => JSON.parse(readFileSync(join(rig.dataDir, 'server.json'), 'utf8')),
    connect: () =>
      createClient({
        url: `http://127.0.0.1:${rig.address().port}`,
        token: readFileSync(join(rig.dataDir, 'token'), 'utf8').trim(),
      }),
    servers: () => rig.processes(' serve '),
    crash: async () => {
      for (const pid of rig.servers()) process.kill(pid, 'SIGKILL');
      await eventually(() => rig.servers().length === 0);
    },
  });
}

/** With a server up. */
export const startCliRig = async (options = {}) => withCli(await startServerRig(options));

/** With none yet. */
export async function startBareRig(options = {}) {
  const rig = withCli(await createSandbox(options));
  mkdirSync(rig.dataDir, { mode: 0o700 });
  // As if the last server had had any free port, which keeps these off the usual one.
  writeFileSync(join(rig.dataDir, 'server.json'), JSON.stringify({ port: 0, pid: null }));
  return rig;
}
