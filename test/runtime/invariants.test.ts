// The real journal, store and Claude driver, fed frames in orders that no real agent can be made to produce on demand.
import fc from 'fast-check';
import { test } from 'vitest';
import { claude } from '../../src/runtime/index.ts';
import { manglings } from '../mangle.ts';
import { checkInvariants, World } from './world.ts';

const pick = fc.constantFrom;
const id = pick('a', 'b', 'c');
const run = { task_id: id, run_id: pick('1', '2') };
const entry = {
  ...run,
  description: id,
  task_type: pick('local_bash', 'local_agent', 'novel'),
  ambient: pick(false, false, true),
};
const frame = (type, fields = {}) => fc.record({ type: pick(type), ...fields }, { noNullPrototype: true });
const system = (subtype, fields) => frame('system', { subtype: pick(subtype), ...fields });
const speaker = { parent_tool_use_id: pick(null, 'a') };

const frames = fc.oneof(
  system('init', { session_id: id }),
  system('status', { status: pick('requesting', null), permissionMode: pick(undefined, 'plan') }),
  system('background_tasks_changed', { tasks: fc.array(fc.record(entry), { maxLength: 3 }) }),
  system('task_started', { ...entry, tool_use_id: id, is_backgrounded: fc.boolean() }),
  system('task_updated', { ...run, patch: fc.record({ status: pick('running', 'completed', 'killed') }) }),
  system('task_notification', { ...run, status: pick('completed', 'failed', 'stopped'), summary: id }),
  frame('stream_event', { ...speaker, event: id.map((text) => ({ type: 'content_block_delta', delta: { text } })) }),
  frame('assistant', {
    ...speaker,
    message: id.map((id) => ({ content: [{ type: 'tool_use', id, name: 'Bash', input: { command: id } }] })),
  }),
  frame('user', {
    ...speaker,
    message: id.map((id) => ({ content: [{ type: 'tool_result', tool_use_id: id, content: id }] })),
  }),
  frame('result', { is_error: fc.boolean(), terminal_reason: pick('completed', 'aborted_streaming') }),
  frame('control_request', {
    request_id: id,
    request: pick({ subtype: 'can_use_tool', tool_name: 'Bash', tool_use_id: 'a', input: {} }),
  }),
  frame('control_cancel_request', { request_id: id }),
);

const mangledFrames = fc.tuple(frames, manglings).map(([good, mangle]) => mangle(good));

const action = (name, values, perform) =>
  values.map((value) =>
    Object.assign((world) => perform(world, value), { toString: () => `${name} ${JSON.stringify(value)}` }),
  );

const actionsWith = (anyFrame) =>
  fc.oneof(
    { weight: 10, arbitrary: action('read', anyFrame, (world, value) => world.read(value)) },
    action('fail', anyFrame, (world, value) => world.failToStore(value)),
    action('send', pick(0), (world) => world.send()),
    action('take', pick('started', 'cancelled'), (world, state) =>
      world.read({ type: 'command_lifecycle', command_uuid: Object.keys(world.link.memory.sent)[0], state }),
    ),
    action('stop task', fc.tuple(id, pick('task.stopping', 'task.stop_failed')), (world, [taskId, type]) =>
      world.journal.emit({ type, taskId, message: 'no' }),
    ),
    action('emit', pick('session.stopped', 'session.settled'), (world, type) => world.journal.emit({ type })),
    action('switch', pick('haiku', null), (world, model) =>
      world.journal.emit({ type: 'settings.changed', change: { model }, by: 'user' }),
    ),
    action('answer', id, (world, requestId) =>
      world.journal.emit({ type: 'request.closed', requestId, answer: { decision: 'deny' } }),
    ),
    action('restart server', pick(0), (world) => world.restartServer()),
    action('end agent', pick(undefined, 'replaced'), (world, ending) => {
      world.endAgent(ending);
      world.startAgent();
    }),
  );

function check(actions) {
  const world = new World(claude());
  for (const perform of actions) perform(world);
  checkInvariants(world);
}

test.each([
  ['any order of sends, stops, switches, task frames and crashes', frames],
  ['malformed frames', fc.oneof(frames, mangledFrames)],
])('whatever opens closes once, and replay equals live, under %s', (_, anyFrame) => {
  fc.assert(fc.property(fc.array(actionsWith(anyFrame), { maxLength: 50, size: 'max' }), check), {
    seed: 7,
    numRuns: 200,
  });
});
