// Each folder here is a data folder as a release of that format left it. None is ever edited: add one for a new format.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createRuntime } from '../../src/runtime/index.ts';
import { createSandbox } from '../rig.ts';

test('format 1 opens whole, with what its agent wrote after the server had gone', async () => {
  const { dataDir, env } = await createSandbox();
  cpSync(join(import.meta.dirname, '1'), dataDir, { recursive: true });
  const errors = [];
  const runtime = await createRuntime({ dataDir, env, onError: (error) => errors.push(error) });
  onTestFinished(async () => void (await runtime.close()));

  const [state] = await runtime.sessions();
  const [sessionId, session] = [state.id, runtime.session(state.id)];
  expect(state).toMatchObject({
    title: 'Build it',
    settings: { cwd: '/sample/project', model: 'sonnet', env: { TEA: '[hidden]' } },
    usage: { inputTokens: 900, outputTokens: 90 },
    messages: [{ preview: 'Ship it', state: 'queued', sendAt: Date.UTC(2200, 0) }],
    tasks: [],
  });
  expect((await session.turns()).map(({ cause, status, text }) => [cause, status, text])).toEqual([
    ['user', 'completed', 'Building.'],
    ['task', 'completed', 'It is built.'],
    ['user', 'completed', 'Wrote the notes, in 日本語 too.'],
    ['user', 'completed', 'Running.'],
    ['task', 'completed', 'The tests pass.'],
  ]);
  const tasks = Object.fromEntries(state.endedTasks.map((task) => [task.title, task]));
  expect(tasks).toMatchObject({
    build: { outcome: 'completed' },
    tests: { outcome: 'completed' },
    'dev server': { outcome: 'lost' },
  });
  expect(await session.taskOutput(tasks.build.id)).toContain('built\n');
  expect(await runtime.api.getMessage({ sessionId, messageId: state.messages[0].id })).toEqual({ text: 'Ship it' });

  const { events } = await runtime.api.getLog({ sessionId });
  const [attachment] = events.flatMap(({ attachments = [] }) => attachments);
  const { data } = await runtime.api.getAttachment({ sessionId, attachmentId: attachment.id });
  expect([attachment.name, atob(data)]).toEqual(['plan.txt', 'the plan']);
  const { request } = events.find(({ type }) => type === 'request.opened');
  await expect(session.answer(request.id, { decision: 'deny' })).rejects.toThrow('already answered: allow');

  for (const q of ['日本語', 'tests pass'])
    expect((await runtime.api.search({ q })).results).toMatchObject([{ sessionId }]);
  expect(errors).toEqual([]);
});
