import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { test } from 'vitest';
import { createRuntime } from '../src/runtime/index.ts';
import { BIN, bash, script, shell, startServerRig } from '../test/rig.ts';
import { storeSessions } from './history.ts';
import { figure, medians, printTable, runNode, timed } from './measure.ts';

const ROUNDS = 7;
/** The usual size. The second figure of each pair is for ten times each of these. */
const USUAL = { sessions: 50, turns: 1000, changedFiles: 200, diffLines: 5000, outputLines: 20_000 };

/** Each feature as a call of the API, and as a command where there is one. */
const featuresOf = ({ long, live, task }) => ({
  'List sessions': [(api) => api.listSessions({}), ['ls']],
  'Open a session': [(api) => api.getLog({ sessionId: long })],
  'List turns': [(api) => api.listTurns({ sessionId: long })],
  'Send a message and get its reply': [(_, entry) => entry.session(long).ask('hello'), ['send', long, 'hello']],
  'Switch the model': [
    (api, _, round) => api.changeSettings({ sessionId: live, settings: { model: round % 2 ? 'haiku' : 'sonnet' } }),
    (round) => ['set', live, '--model', round % 2 ? 'haiku' : 'sonnet'],
  ],
  'List tasks': [(api) => api.listTasks({ sessionId: live }), ['tasks', live]],
  "Read a task's output": [(api) => api.getTaskOutput({ sessionId: live, taskId: task }), ['logs', live, task]],
  Search: [(api) => api.search({ q: 'retry loop' }), ['search', 'retry loop']],
  'List changes': [(api) => api.getChanges({ sessionId: live }), ['changes', live]],
  "Get a file's diff": [(api) => api.getDiff({ sessionId: live, path: 'large.txt' })],
  'Find a file': [(api) => api.findFiles({ sessionId: live, q: 'file17' })],
  'Export a session': [(api) => api.exportSession({ sessionId: long }), ['export', long]],
  'Fork a session': [
    async (api) => api.forkSession({ sessionId: live, turnId: (await api.listTurns({ sessionId: live })).turns[0].id }),
  ],
});

async function measureAt(scale) {
  const size = Object.fromEntries(Object.entries(USUAL).map(([name, usual]) => [name, usual * scale]));
  const rig = await startServerRig();
  await rig.kill('SIGTERM');
  const [long] = await storeSessions(rig, [size.turns, ...Array(size.sessions).fill(10)]);
  execFileSync('git', ['init', '-q'], { cwd: rig.cwd, env: rig.env });
  for (let n = 0; n < size.changedFiles; n++) writeFileSync(rig.path(`file${n}.txt`), `line ${n}\n`.repeat(20));
  writeFileSync(rig.path('large.txt'), 'a line of a large file\n'.repeat(size.diffLines));

  const runtime = await createRuntime({ dataDir: rig.dataDir, env: rig.env });
  const session = await runtime.open({ agent: 'claude', settings: { cwd: rig.cwd } });
  await session.ask(script(shell(`seq ${size.outputLines}; sleep 3600`), bash('sleep 0.5')));
  const features = Object.values(featuresOf({ long, live: session.id, task: (await session.tasks())[0].id }));
  const each = async (measure) => {
    const figures = [];
    for (const feature of features) figures.push(await measure(feature));
    return figures;
  };
  const through = (entry) =>
    each(async ([call]) => (await medians(ROUNDS, (round) => timed(() => call(entry.api, entry, round))))[0]);

  const library = await through(runtime);
  await runtime.close();
  const [attach] = await medians(ROUNDS, async () => {
    let again;
    const ms = await timed(async () => {
      again = await createRuntime({ dataDir: rig.dataDir, env: rig.env });
    });
    await again.close();
    return ms;
  });
  await rig.start();
  const http = await through(rig.client);
  const cli = await each(async ([, words]) => {
    const run = (round) =>
      runNode([BIN, ...(words.call?.(null, round) ?? words), '--data-dir', rig.dataDir], { env: rig.env });
    return words && (await medians(ROUNDS, (round) => timed(() => run(round))))[0];
  });
  await rig.api.shutDown({ agents: 'end' });
  return [[...library, attach], http, cli];
}

test('each feature through the library, HTTP and the CLI', async () => {
  const [usual, tenfold] = [await measureAt(1), await measureAt(10)];
  const pair = (column, row) =>
    usual[column][row] ? `${figure(usual[column][row])} → ${figure(tenfold[column][row])}` : '';
  const names = [...Object.keys(featuresOf({})), 'Attach to a running agent'];
  printTable(
    ['In ms, usual → tenfold', 'Library', 'HTTP', 'CLI'],
    names.map((name, row) => [name, ...[0, 1, 2].map((column) => pair(column, row))]),
  );
});
