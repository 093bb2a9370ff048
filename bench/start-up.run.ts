import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { BIN, createSandbox, startServerRig } from '../test/rig.ts';
import { storeSessions } from './history.ts';
import { medians, printRatios, rssMb, runNode, timed } from './measure.ts';

const BARE_SERVER = `const server = require('node:http').createServer((_, response) => response.end('{}'));
  server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port + '/'))`;

/** From the spawn to the whole answer to a first request. `whileUp` then gives the figure, if that is not it. */
async function startAndAsk({ env, dataDir }, args, whileUp = undefined) {
  let server;
  const ms = await timed(async () => {
    server = spawn(process.execPath, args, { env });
    const [url] = /http:[^#\s]+/.exec((await once(server.stdout, 'data')).toString());
    const token = args.includes(BIN) ? readFileSync(join(dataDir, 'token'), 'utf8').trim() : '';
    const [response] = await once(
      get(`${url}api/sessions`, { agent: false, headers: { authorization: `Bearer ${token}` } }),
      'response',
    );
    await response.toArray();
    if (response.statusCode !== 200) throw new Error(`The server answered ${response.statusCode}.`);
  });
  const figure = (await whileUp?.(server)) ?? ms;
  server.kill();
  await once(server, 'close');
  return figure;
}

test('start-up, memory and a CLI query', async () => {
  const [empty, full] = [await createSandbox(), await createSandbox()];
  await storeSessions(empty, []);
  await storeSessions(full, Array(1000).fill(10));
  const serve = ({ dataDir }) => [BIN, 'serve', '--port', '0', '--data-dir', dataDir];
  const servers = [
    [empty, ['-e', BARE_SERVER]],
    [empty, serve(empty)],
    [full, serve(full)],
  ];
  const [bare, fresh, loaded] = await medians(15, ...servers.map((server) => () => startAndAsk(...server)));
  const idleRss = ({ pid }) => sleep(4000).then(() => rssMb(pid));
  const [bareRss, rss] = await medians(
    1,
    ...servers.slice(0, 2).map((server) => () => startAndAsk(...server, idleRss)),
  );

  const rig = await startServerRig();
  for (let count = 0; count < 5; count++) await (await rig.open()).ask('hello');
  const commands = [
    ['-e', '0'],
    [BIN, 'ls', '--data-dir', rig.dataDir],
  ];
  const [node, ls] = await medians(25, ...commands.map((args) => () => timed(() => runNode(args, { env: rig.env }))));

  printRatios([
    ['Start to first answer', fresh, bare, 'ms', 4],
    ['The same, listing 1,000 stored sessions', loaded, bare, 'ms', 4],
    ['Idle server RSS', rss, bareRss, 'MB', 1.7],
    ['`holdfast ls`', ls, node, 'ms', 3],
  ]);
});
