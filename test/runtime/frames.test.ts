import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claude } from '../../src/runtime/index.ts';
import { eventOf, logOf, script, shell, startRuntimeRig } from '../rig.ts';

/** The real binary, whose output the test can add lines to. Those are the frames that it cannot be made to write. */
async function withInjection() {
  const real = claude();
  const launch = async (context) => {
    const { command, args, env } = await real.launch(context);
    const preamble = 'mkfifo inject; cat inject & exec "$@" > inject';
    return { command: '/bin/sh', args: ['-c', preamble, 'sh', command, ...args], env };
  };
  const rig = await startRuntimeRig({ runtime: { adapters: [{ ...real, launch }] } });
  const session = await rig.open();
  await session.ask('hello');
  const inject = (...lines) =>
    writeFileSync(
      join(rig.cwd, 'inject'),
      lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join(''),
    );
  return { rig, session, inject };
}

const system = (subtype, fields) => ({ type: 'system', subtype, ...fields });
const announce = (...tasks) => system('background_tasks_changed', { tasks });
const odd = { task_id: 'odd', run_id: '1', task_type: 'quantum', description: 'Odd job' };

test('junk, unknown frames and an oversized line end neither the session nor its work', async () => {
  const { rig, session, inject } = await withInjection();
  await session.ask(script(shell('sleep 650')));
  const deep = `${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}`;
  const call = `{"type":"assistant","parent_tool_use_id":"x","message":{"content":[{"type":"tool_use","id":"deep","name":"N","input":${deep}}]}}`;
  inject(
    'not json',
    '{"torn',
    '[]',
    { type: 'novel' },
    { type: 'assistant' },
    system('constructor'),
    call,
    'x'.repeat(65 * 2 ** 20),
  );
  expect((await eventOf(session, 'notice')).text).toContain('was skipped');
  expect((await session.ask('again')).text).toBe('ECHO again');
  expect([(await session.tasks()).length, rig.errors]).toEqual([1, []]);
});

test('ids that name what every object inherits are ids like any other', async () => {
  const { rig, session, inject } = await withInjection();
  const ids = ['constructor', '__proto__'];
  inject(
    ...ids.map((command_uuid) => ({ type: 'command_lifecycle', command_uuid, state: 'started' })),
    announce(...ids.map((task_id) => ({ ...odd, task_id }))),
  );
  const { tasks } = await session.until(({ tasks }) => tasks.length > 0);
  expect(tasks.map(({ id, toolId }) => [id, toolId])).toEqual(ids.map((id) => [id, undefined]));
  expect([(await session.ask('again')).text, rig.errors]).toEqual(['ECHO again', []]);
});

test('an approval with a suggestion of an unknown kind is asked, without "always"', async () => {
  const { session, inject } = await withInjection();
  const asking = { subtype: 'can_use_tool', tool_name: 'Bash', tool_use_id: 't', input: { command: 'make' } };
  const permission_suggestions = [{ type: 'novel', destination: 'session' }];
  inject({ type: 'control_request', request_id: 'r', request: { ...asking, permission_suggestions } });
  const { request } = await eventOf(session, 'request.opened');
  expect([request.tool.command, request.always]).toEqual(['make', undefined]);
});

test('`init` alone opens no turn, an ambient task is not listed, and one of an unknown type is', async () => {
  const { session, inject } = await withInjection();
  inject(
    system('init', { session_id: 'x' }),
    { type: 'result', is_error: false },
    announce({ ...odd, task_id: 'quiet', ambient: true }, odd),
  );
  const state = await session.until(({ tasks }) => tasks.length > 0);
  expect([state.status, state.tasks.map(({ id, kind }) => [id, kind]), (await session.turns()).length]).toEqual([
    'background',
    [['odd', 'other']],
    1,
  ]);
});

test.each([
  ['`task_updated` alone', system('task_updated', { task_id: 'odd', run_id: '1', patch: { status: 'completed' } })],
  ['dropping out of the set', announce()],
])('a task that ends by %s closes once, and the wait for a reaction is bounded', async (_, ending) => {
  const { session, inject } = await withInjection();
  inject(announce(odd), ending, system('task_started', { ...odd, is_backgrounded: true }));
  await eventOf(session, 'task.ended');
  await session.idle();
  const types = (await logOf(session)).map(({ type }) => type).filter((type) => /^task|settled/.test(type));
  expect(types).toEqual(['task.started', 'task.ended', 'session.settled']);
});

test('a keeper stays small through a flood', async () => {
  const { rig, session, inject } = await withInjection();
  inject('x'.repeat(50 * 2 ** 20), announce(odd));
  await eventOf(session, 'task.started');
  const [keeper] = rig.processes('keeper.js');
  const [, kib] = /^Anonymous:\s+(\d+)/m.exec(readFileSync(`/proc/${keeper}/smaps_rollup`, 'utf8'));
  expect(Number(kib)).toBeLessThan(15 * 1024);
});
