import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { TranscriptFold, transcriptOf } from './transcript.ts';
import { describeSettings, describeTaskState } from './transcript-wording.ts';

const log = (...events) => events.map((event, index) => ({ id: index + 1, at: index * 1000, ...event }));
const fold = (...events) => transcriptOf(log(...events));

const start = (cause = 'user', taskIds?) => ({ type: 'turn.started', turnId: 't', cause, taskIds });
const end = { type: 'turn.ended', turnId: 't', status: 'completed' };
const ask = (text) => ({ type: 'message.taken', messageId: text, text, attachments: [] });
const say = (text) => ({ type: 'text.delta', text });
const tool = (id, title = id) => ({ id, name: 'Bash', kind: 'command', title });
const call = (id, rest = {}) => ({ type: 'tool.started', tool: tool(id), ...rest });
const result = (toolId) => ({ type: 'tool.ended', toolId, result: { failed: false, output: 'ok' } });
const task = (id, rest = {}) => ({
  type: 'task.started',
  task: { id, kind: 'shell', title: id, startedAt: 0, ...rest },
});
const taskEnd = (taskId) => ({ type: 'task.ended', taskId, outcome: 'completed', endedBy: 'itself', wakes: true });

describe('words', () => {
  it('joins deltas, and starts afresh after a call', () => {
    expect(fold(start(), ask('Hi'), say('a'), say('b'), call('c'), say('\n\n'), say('d'), end)).toMatchObject([
      { kind: 'message', opens: 't' },
      { kind: 'text', text: 'ab' },
      { kind: 'work' },
      { kind: 'text', text: 'd' },
      { kind: 'turn_end', reply: 'd', startedAt: 0 },
    ]);
  });

  it('does not cut a word in two when a task ends', () => {
    expect(fold(say('wo'), taskEnd('x'), say('rd'))).toMatchObject([{ text: 'word' }, { kind: 'task_end' }]);
  });

  it('tells a steered message from the one that opened the turn', () => {
    expect(fold(start(), ask('one'), ask('two')).map((item) => item.opens)).toEqual(['t', undefined]);
  });

  it('replaces only the item that changed', () => {
    const transcript = new TranscriptFold();
    const [message, first, second] = log(ask('Hi'), say('a'), say('b'));
    const before = [transcript.add(message), transcript.add(first)];
    transcript.add(second);
    expect(transcript.items[0]).toBe(before[0]);
    expect([before[1].text, transcript.items[1].text]).toEqual(['a', 'ab']);
  });
});

describe('calls', () => {
  it('takes a repeated start as an update, even after the end', () => {
    expect(fold(call('a'), result('a'), { type: 'tool.started', tool: tool('a', 'new') })).toMatchObject([
      { call: { tool: { title: 'new' }, running: false, result: { output: 'ok' } } },
    ]);
  });

  it('ends a foreground subagent’s calls with the turn', () => {
    const [agent] = fold(call('a'), call('b', { parentToolId: 'a' }), end);
    expect([agent.call.running, agent.steps[0].call.running]).toEqual([false, false]);
  });

  it.each([
    [true, end],
    [false, taskEnd('s')],
    [false, { type: 'process.ended', reason: 'exited' }],
  ])('leaves a background subagent’s call running: %s, after %o', (running, last) => {
    const [agent] = fold(call('a'), task('s', { toolId: 'a' }), result('a'), call('b', { taskId: 's' }), last);
    expect(agent.steps).toMatchObject([{ call: { running } }]);
  });

  it('shows a plan in place of the call that put it forward', () => {
    const request = { id: 'r', kind: 'plan', plan: 'Do it', toolId: 'a' };
    expect(fold(call('a'), { type: 'request.opened', request }, result('a'), end)).toEqual([
      { kind: 'request', id: 1, at: 1000, request },
      expect.objectContaining({ kind: 'turn_end' }),
    ]);
  });

  it('keeps an approval with its call', () => {
    const request = { id: 'r', kind: 'approval', tool: tool('a') };
    const closed = { type: 'request.closed', requestId: 'r', answer: { decision: 'deny' } };
    expect(fold(call('a'), { type: 'request.opened', request }, closed)).toMatchObject([
      { call: { approval: { closed: { answer: { decision: 'deny' } } } } },
    ]);
  });
});

describe('tasks', () => {
  it('shows an end where the task began and where it ended, with late details', () => {
    const late = { type: 'task.updated', taskId: 'x', change: { summary: 'exit 0' } };
    const ended = { title: 'x', outcome: 'completed', summary: 'exit 0' };
    expect(fold(task('x'), taskEnd('x'), late)).toMatchObject([{ task: ended }, { kind: 'task_end', task: ended }]);
  });

  it('marks a woken turn with what woke it', () => {
    expect(fold(task('x'), taskEnd('x'), start('task', ['x'])).at(-1)).toMatchObject({ kind: 'task_end', woke: true });
    expect(fold(task('x'), task('y'), taskEnd('x'), taskEnd('y'), start('task', ['x', 'y'])).at(-1)).toMatchObject({
      kind: 'wake',
      tasks: [{ title: 'x' }, { title: 'y' }],
    });
  });

  it('says when it was not the user who stopped one', () => {
    expect(describeTaskState({ id: 'x', outcome: 'stopped', endedBy: 'agent' })).toMatch(/not by you/);
  });
});

it('describes a change of settings without the values of secrets', () => {
  expect(describeSettings({ model: 'opus', effort: null, env: { KEY: 'secret' } })).toBe(
    'Model set to opus, Effort reset to its default, Environment changed',
  );
});

it('loses no words and repeats no id, wherever the events begin and in whatever order they come', () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const actor = fc.record({ taskId: name, parentToolId: name }, { requiredKeys: [] });
  const event = fc.oneof(
    fc.constantFrom(start(), start('task', ['a']), end, ask('Hi'), say('x')),
    actor.map((by) => ({ type: 'subagent.text', text: 'x', ...by })),
    fc.tuple(name, actor).map(([id, by]) => call(id, by)),
    fc.tuple(name, name, name).map(([id, toolId, parentId]) => task(id, { toolId, parentId })),
    name.map(result),
    name.map(taskEnd),
  );
  const words = (items) => {
    expect(new Set(items.map(({ id }) => id)).size).toBe(items.length);
    return items.map((item) => (item.kind === 'text' ? item.text : words(item.steps ?? []))).join('');
  };
  const property = fc.property(fc.array(event, { maxLength: 60, size: 'max' }), (events) => {
    expect(words(fold(...events))).toHaveLength(events.filter(({ text }) => text === 'x').length);
  });
  fc.assert(property, { seed: 1 });
});
