import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { script, scriptedEnvironment, startScriptedModel } from '../src/testing/index.ts';

export { script };

/** A PNG, as base64. */
export const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC';

/** Replies for Claude Code. */
export const bash = (command, more = {}) => ({ tool: 'Bash', input: { command, ...more } });
export const shell = (command, description = 'a shell') => bash(command, { description, run_in_background: true });
export const subagent = (...replies) => ({
  tool: 'Agent',
  input: { description: 'a subagent', prompt: script(...replies), run_in_background: true },
});
export const write = (path) => ({ tool: 'Write', input: { file_path: path, content: 'written' } });

/** A command that runs until `touch(file)`, so that no test races a clock. */
export const blockUntil = (file) => `while ! test -e ${file}; do sleep 0.05; done`;

/** For what announces itself by no event: a file, a process, a request to the model. Gives the first truthy value. */
export async function eventually(look) {
  let value;
  await expect.poll(async () => (value = await look()), { message: String(look) }).toBeTruthy();
  return value;
}

/** Only a subscription has usage limits. The proxy keeps its login from being checked anywhere else. */
export const subscriptionEnvironment = ({ model }) => ({
  ANTHROPIC_API_KEY: '',
  CLAUDE_CODE_OAUTH_TOKEN: 'scripted',
  HTTPS_PROXY: model.url,
  NO_PROXY: '127.0.0.1',
});

function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** A fresh home, project and data folder, and a scripted model. All that runs under that home ends with the test. */
export async function createSandbox(
  { claudeSettings = {}, env = {}, respond = undefined } = {},
  onEnd = onTestFinished,
) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'holdfast-test-')));
  const [home, cwd, dataDir, temp] = ['home', 'project', 'data', 'tmp'].map((name) => join(root, name));
  for (const folder of [join(home, '.claude'), cwd, temp]) mkdirSync(folder, { recursive: true });
  const settings = { permissions: { allow: ['Bash', 'Monitor'] }, ...claudeSettings };
  writeFileSync(join(home, '.claude/settings.json'), JSON.stringify(settings));
  const model = await startScriptedModel({ respond });
  const { PATH, ...scripted } = scriptedEnvironment(model.url, home);
  const bins = join(import.meta.dirname, '../node_modules/.bin');

  /** The pids of this sandbox's processes, known by a HOME within it, whose command line holds `text`. */
  const processes = (text = '') =>
    readdirSync('/proc')
      .map(Number)
      .filter(
        (pid) =>
          pid &&
          procFile(pid, 'environ')
            .split('\0')
            .some((variable) => variable.startsWith(`HOME=${root}/`)),
      )
      .filter((pid) => procFile(pid, 'cmdline').replaceAll('\0', ' ').includes(text));

  onEnd(async () => {
    for (let pids = processes(); pids.length > 0; pids = processes()) {
      for (const pid of pids) {
        try {
          process.kill(pid, 'SIGKILL');
        } catch {
          // It ended first.
        }
      }
      await new Promise(setImmediate);
    }
    await model.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });

  return {
    root,
    home,
    cwd,
    dataDir,
    model,
    env: { ...scripted, PATH: `${bins}:${PATH}`, TMPDIR: temp, ...env },
    processes,
    path: (name) => join(cwd, name),
    touch: (name) => writeFileSync(join(cwd, name), ''),
    exists: (name) => existsSync(join(cwd, name)),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    lastRequest: () => model.requests.at(-1).body,
    /** Whether any request to the model has held this text. */
    modelHeard: (text) => model.requests.some(({ body }) => JSON.stringify(body).includes(text)),
  };
}
