import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { createClient } from '../../src/client/index.ts';
import { checkout, newRepository } from '../repository.ts';
import { createSandbox } from '../sandbox.ts';

const ROOT = join(import.meta.dirname, '../..');
const MINUTES = 60_000;

const run = async (command, args, options) => (await promisify(execFile)(command, args, options)).stdout;

/** The user's own npm configuration, without what the npm that runs these tests has added. */
const npmEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache|userconfig))|NODE_ENV$|VITEST)/.test(name),
  ),
);
const npm = (cwd, ...args) => run('npm', [...args, '--no-audit', '--no-fund'], { cwd, env: npmEnv });

/** The checkout as it stands, as a fresh clone would have it. */
function freshClone() {
  const clone = newRepository();
  const files = checkout(ROOT).git('ls-files', '--cached', '--others', '--exclude-standard').split('\n');
  for (const file of files) if (existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(clone.root, file));
  clone.commit({});
  return clone.root;
}

async function expectPage(url) {
  const html = await (await fetch(url)).text();
  const code = await fetch(new URL(/src="([^"]+\.js)"/.exec(html)[1], url));
  expect([code.status, code.headers.get('content-type')]).toEqual([200, expect.stringContaining('javascript')]);
}

const SOURCES = {
  'npm pack': async (folder) =>
    join(folder, (await npm(ROOT, 'pack', '--pack-destination', folder)).trim().split('\n').at(-1)),
  'a git URL': async () => `git+file://${freshClone()}`,
};

test.each(Object.keys(SOURCES))(
  'installed from %s, the CLI, the page, the demo, the library and its types work',
  async (source) => {
    const sandbox = await createSandbox();
    const cwd = join(sandbox.root, 'consumer');
    mkdirSync(cwd);
    cpSync(join(import.meta.dirname, 'consumer'), cwd, { recursive: true });
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
    await npm(
      cwd,
      'install',
      await SOURCES[source](sandbox.root),
      `@types/node@${manifest.devDependencies['@types/node']}`,
    );

    const options = { cwd, env: { ...sandbox.env, HOLDFAST_DATA_DIR: sandbox.dataDir } };
    const holdfast = (...args) => run(join(cwd, 'node_modules/.bin/holdfast'), args, options);
    expect(await holdfast('run', '--trust', 'hello')).toBe('ECHO hello\n');

    const demo = JSON.parse(await holdfast('demo', '--json'));
    const [, url, token] = /(http:\/\/[\d.:]+).*#token=(\S+)/.exec(demo.url);
    await expectPage(demo.url);
    const session = createClient({ url, token }).session(demo.id);
    expect((await session.until(({ tasks }) => tasks.length >= 2)).tasks[0].kind).toBe('shell');

    await run(join(ROOT, 'node_modules/.bin/tsc'), ['-p', cwd], options).catch(({ stdout }) => expect.fail(stdout));
    expect(await run(process.execPath, ['main.js', url, token], options)).toBe(
      'From the library\n1: HELLO\n0\ninvalid_request\n',
    );

    await holdfast('down');
    await expect.poll(sandbox.processes).toEqual([]);
  },
  10 * MINUTES,
);

test(
  '`npm start` on a fresh clone installs, builds and serves, and the second time only serves',
  async () => {
    const sandbox = await createSandbox();
    const cwd = freshClone();
    const [userconfig, cache, registry] = await Promise.all(
      ['userconfig', 'cache', 'registry'].map(async (name) => (await npm(ROOT, 'config', 'get', name)).trim()),
    );
    const env = {
      ...sandbox.env,
      npm_config_userconfig: userconfig,
      npm_config_cache: cache,
      npm_config_registry: registry,
      NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
    };

    async function start() {
      const child = spawn('npm', ['start', '--', '--port', '0'], { cwd, env });
      const closed = once(child, 'close');
      let printed = '';
      await new Promise((listening, failed) => {
        closed.then(() => failed(new Error(printed)));
        for (const stream of [child.stdout, child.stderr]) {
          stream.on('data', (text) => {
            printed += text;
            if (printed.includes('#token=')) listening();
          });
        }
      });
      await expectPage(/http:\/\/127\S+#token=/.exec(printed)[0]);
      child.kill('SIGTERM');
      await closed;
      return printed;
    }

    expect(await start()).toMatch(/Installing.*Building.*Holdfast has stopped/s);
    expect(await start()).not.toMatch(/Installing|Building/);
    expect(checkout(cwd).git('status', '--short')).toBe('');
  },
  10 * MINUTES,
);
