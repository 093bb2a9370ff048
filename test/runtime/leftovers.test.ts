import { expect, test } from 'vitest';
import { bash, eventOf, eventually, script, shell, startRuntimeRig, startServerRig } from '../rig.ts';

const detach = (command) => bash(`(setsid nohup sh -c '${command}' >/dev/null 2>&1 &)`);
const STUBBORN = 'trap "" TERM; while :; do sleep 630 | sleep 631; done';
const leftoverOf = async (session) =>
  (await session.until(({ tasks }) => tasks.some(({ kind }) => kind === 'process'))).tasks;

test('a detached tree is one row, holds nothing, outlasts Stop, parking and a restart, and ends by its button', async () => {
  const rig = await startRuntimeRig();
  let session = await rig.open();
  await session.ask(script(detach(STUBBORN)));
  const rows = await leftoverOf(session);
  expect([rows.length, rows[0].command.includes('sleep 630'), (await session.state()).status]).toEqual([
    1,
    true,
    'idle',
  ]);
  await session.stop();
  await rig.reopen();
  session = rig.runtime.session(session.id);
  expect(await session.state()).toMatchObject({ pid: null, tasks: rows });
  expect(rig.processes('sleep 631')).not.toEqual([]);
  await session.stopTask(rows[0].id);
  expect(rig.processes('sleep 63')).toEqual([]);
  expect(await session.state()).toMatchObject({ tasks: [], endedTasks: [{ outcome: 'stopped', endedBy: 'user' }] });
});

test('a leftover that ends by itself loses its row', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script(detach('exec sleep 632')));
  await leftoverOf(session);
  process.kill(rig.processes('sleep 632')[0]);
  expect((await session.until(({ tasks }) => tasks.length === 0)).endedTasks).toMatchObject([{ endedBy: 'itself' }]);
});

test("a crashed agent's task is reported lost, keeps its output, and its commands are listed", async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script(shell('echo so far; sh -c "sleep 633 & sleep 634"')));
  await eventually(() => rig.processes('sleep 634').length > 2);
  process.kill((await session.state()).pid, 'SIGKILL');
  expect(await leftoverOf(session)).toHaveLength(1);
  const [lost] = (await session.state()).endedTasks;
  expect([lost.outcome, lost.endedBy, await session.taskOutput(lost.id)]).toEqual(['lost', 'agent_exit', 'so far\n']);
  await session.delete();
  expect(rig.processes('sleep 63')).toEqual([]);
});

test("closing with `end` ends agents and leftovers, and spares another data folder's", async () => {
  const [mine, other] = [await startRuntimeRig(), await startRuntimeRig()];
  for (const rig of [mine, other]) await (await rig.open()).ask(script(detach(STUBBORN), shell('sleep 635')));
  await eventually(() => mine.processes('sleep 631').length > 1);
  await mine.runtime.close({ agents: 'end' });
  expect([mine.processes(), other.processes('sleep 635').length > 0]).toEqual([[], true]);
  await mine.reopen();
  expect(await mine.runtime.sessions()).toMatchObject([{ status: 'idle', pid: null, tasks: [] }]);
});

test('sessions with an MCP server leave no process behind', async () => {
  const rig = await startRuntimeRig();
  const deaf = { command: 'sh', args: ['-c', 'trap "" TERM INT; sleep 636 & exec true'] };
  const sessions = await Promise.all(
    [1, 2, 3].map(() => rig.open({ mcpServers: { deaf }, env: { MCP_TIMEOUT: '500' } })),
  );
  await eventually(() => rig.processes('sleep 636').length >= 3);
  await Promise.all(sessions.map((session) => session.delete()));
  expect([rig.processes(), await rig.runtime.sessions()]).toEqual([[], []]);
});

test('a stop that a restart cut short is finished by the next server', async () => {
  const rig = await startServerRig();
  const session = await rig.open();
  await session.ask(script(detach('trap "touch asked" TERM; while :; do sleep 0.05; done')));
  const { tasks } = await session.until((state) => state.tasks.length > 0);
  const stopping = session.stopTask(tasks[0].id).catch(() => {});
  await eventually(() => rig.exists('asked'));
  await rig.kill();
  await rig.start();
  await stopping;
  expect(await eventOf(session, 'task.ended')).toMatchObject({ taskId: tasks[0].id, endedBy: 'user' });
});
