import { expect, test } from 'vitest';
import { endedTurn, eventOf, script, startRuntimeRig } from '../rig.ts';

const cron = (prompt, when = '0 3 1 1 *', more = {}) => ({
  tool: 'CronCreate',
  input: { cron: when, prompt, recurring: false, ...more },
});
/** Claude Code fires early what falls on the hour or half hour, and so gives two different times for it. */
const secondsToAHalfHour = () => 1800 - (Math.floor(Date.now() / 1000 + 900) % 1800) + 900 - 30;
const wakeup = () => ({
  tool: 'ScheduleWakeup',
  input: { delaySeconds: secondsToAHalfHour(), reason: 'check the deploy', prompt: 'look', noop: false },
});

// Claude Code's schedules fire on the minute, so this waits for one or two.
test('a schedule wakes its agent; one that was stopped, by its row or by Stop, never reaches the model', {
  timeout: 240_000,
}, async () => {
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'cat >> prompts' }] }] };
  const rig = await startRuntimeRig({ claudeSettings: { hooks } });
  const [kept, byRow, byStop] = [await rig.open(), await rig.open(), await rig.open()];
  // Far enough off that the stops come first, and on no minute that fires early.
  const minute = new Date(Date.now() + 80_000).getMinutes();
  const due = `${minute % 30 === 0 ? minute + 1 : minute} * * * *`;
  await kept.ask(script(cron('tick kept', due)));
  await byRow.ask(script(cron('tick row', due)));
  await byStop.ask(script(cron('tick stop', due)));
  await byRow.stopTask((await byRow.tasks())[0].id);
  await byStop.stop();

  expect(await endedTurn(kept, 'schedule')).toMatchObject({ status: 'completed', text: 'ECHO tick kept' });
  expect((await kept.idle()).endedTasks).toMatchObject([{ kind: 'schedule', outcome: 'completed', endedBy: 'itself' }]);
  await expect
    .poll(() => rig.read('prompts'), { timeout: 100_000 })
    .toMatch(/^(?=[\s\S]*"tick row")(?=[\s\S]*"tick stop")/);
  expect((await byRow.ask('tick row')).text).toContain('ECHO tick row');
  await byStop.ask('hello');
  for (const session of [byRow, byStop])
    expect((await session.turns()).map(({ cause }) => cause)).toEqual(['user', 'user']);
  expect(rig.model.requests.filter(({ reply }) => /^ECHO tick (row|stop)$/.test(reply.say))).toEqual([]);
});

test('lists both kinds with their next time, and keeps the process for them', async () => {
  const rig = await startRuntimeRig({ runtime: { idleTimeoutMs: 1 } });
  const session = await rig.open();
  await session.ask(script(cron('yearly'), wakeup(), { say: 'set' }));
  await session.ask('and again');
  const { tasks, status, endedTasks } = await session.state();
  expect([status, endedTasks, tasks.map(({ title, nextAt }) => [title, nextAt > Date.now()])]).toEqual([
    'background',
    [],
    [
      ['yearly', true],
      ['check the deploy', true],
    ],
  ]);
  await session.ask(script({ tool: 'CronDelete', input: { id: tasks[0].id } }));
  await session.stopTask(tasks[1].id);
  const parked = await session.until(({ pid }) => pid === null);
  expect(parked.endedTasks.map(({ endedBy }) => endedBy)).toEqual(['agent', 'user']);
});

test('one that is lost with its agent is reported; a resume brings it back, but not a cancelled one', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  await session.ask(script(cron('kept'), cron('cancelled')));
  await session.stopTask((await session.tasks())[1].id);
  await session.ask('saved');
  process.kill((await session.state()).pid, 'SIGKILL');
  expect(await eventOf(session, 'task.ended', ({ outcome }) => outcome === 'lost')).toMatchObject({
    endedBy: 'agent_exit',
  });
  await session.ask('back');
  expect(await session.tasks()).toMatchObject([{ kind: 'schedule', title: 'kept' }]);
});

test('with hooks turned off, a stop says that it failed', async () => {
  const rig = await startRuntimeRig({ claudeSettings: { disableAllHooks: true } });
  const session = await rig.open();
  await session.ask(script(cron('yearly')));
  await expect(session.stop()).rejects.toMatchObject({ code: 'stop_failed', tasks: [{ title: 'yearly' }] });
});

test('a wake-up that is set again keeps its row, and one that was stopped can be set anew', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  for (let round = 0; round < 2; round++) await session.ask(script(wakeup(), { say: 'set' }));
  const rows = await session.tasks();
  await session.stop();
  expect([rows.length, await session.tasks()]).toEqual([1, []]);
  // The agent is told of the cancellation with the next message, and the scripted model answers that first.
  await session.ask('hello');
  await session.ask(script(wakeup(), { say: 'set' }));
  await session.ask('and again');
  expect(await session.tasks()).toMatchObject([{ id: rows[0].id, title: 'check the deploy' }]);
});
