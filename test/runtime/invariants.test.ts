// The real journal, store and Claude driver, fed frames in orders that no real agent can be made to produce on demand.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { eventSchema } from '../../src/protocol/events.ts';
import { fold } from '../../src/protocol/fold.ts';
import { advance, statusOf, toSession } from '../../src/protocol/status.ts';
import { SessionLink } from '../../src/runtime/agent/link.ts';
import { closeWhatWasOpen } from '../../src/runtime/agent/process-end.ts';
import { claude } from '../../src/runtime/index.ts';
import { Journal } from '../../src/runtime/session/journal.ts';
import { Store } from '../../src/store/store.ts';

const folder = mkdtempSync(join(tmpdir(), 'holdfast-invariants-'));
const store = new Store(folder);
afterAll(() => rmSync(folder, { recursive: true }));

const adapter = claude();
const line = { write() {}, stage() {}, deliver() {} };
const plain = (value) => JSON.parse(JSON.stringify(value));
let count = 0;

class World {
  id = `s${count++}`;

  constructor() {
    const created = { type: 'session.created', sessionId: this.id, agent: 'claude', settings: { cwd: '/' }, at: 1 };
    store.create(this.id, (session) => new Journal(session).begin(created));
    this.restartServer();
    this.client = toSession(this.journal.state, 1);
    this.startAgent();
  }

  /** Everything in memory is lost. */
  restartServer() {
    this.journal = new Journal(store.session(this.id));
    this.journal.subscribe(({ events }) => {
      this.client = advance(this.client, plain(events));
    });
    this.link = new SessionLink({
      journal: this.journal,
      line,
      closed: new AbortController().signal,
      onTaskEnd() {},
      onTurnEnd() {},
    });
    this.driver = adapter.connect(this.link);
  }

  startAgent() {
    this.journal.step(() => {
      this.journal.records.set('run', { posted: 0 });
      this.journal.records.set('memory', adapter.newMemory());
      this.journal.emit({ type: 'process.started', pid: 1 });
    });
  }

  endAgent(ending) {
    this.journal.step(() => closeWhatWasOpen(this.link, ending, 'It crashed.'));
  }

  read(frame) {
    this.journal.step(() => this.driver.read(frame));
  }

  send() {
    const [messageId, text] = [`m${count++}`, 'hello'];
    this.journal.step(() => {
      this.journal.keepMessage(messageId, { text, attachments: [] });
      this.journal.emit({
        type: 'message.stored',
        message: { id: messageId, preview: text, attachments: [], state: 'queued' },
      });
      this.journal.emit({ type: 'message.sent', messageId });
      this.driver.prompt({ messageId, text, attachments: [] });
    });
  }

  /** A batch that is read, but cannot be stored. */
  failToStore(frame) {
    const failing = () => {
      this.driver.read(frame);
      throw new Error('disk full');
    };
    expect(() => this.journal.step(failing)).toThrow('disk full');
  }

  log() {
    const events = [];
    for (let page = { next: 0 }; page.next !== null; events.push(...page.events)) {
      page = this.journal.store.log.page({ after: page.next });
    }
    return events;
  }
}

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

/** A well-formed frame with one value, at any depth, replaced by anything. */
const mangledFrames = fc
  .tuple(frames, fc.array(fc.nat(), { minLength: 1, maxLength: 5 }), fc.jsonValue())
  .map(([good, path, junk]) => {
    const mangle = (value, [step, ...rest]) => {
      const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
      if (step === undefined || keys.length === 0) return junk;
      return Object.assign(value, { [keys[step % keys.length]]: mangle(value[keys[step % keys.length]], rest) });
    };
    return mangle(plain(good), path);
  });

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

const SPANS = {
  'turn.started': (event) => [`turn ${event.turnId}`, 1],
  'turn.ended': (event) => [`turn ${event.turnId}`, -1],
  'task.started': (event) => [`task ${event.task.id}`, 1],
  'task.ended': (event) => [`task ${event.taskId}`, -1],
  'request.opened': (event) => [`request ${event.request.id}`, 1],
  'request.closed': (event) => [`request ${event.requestId}`, -1],
  'message.sent': (event) => [`message ${event.messageId}`, 1],
  'message.taken': (event) => [`message ${event.messageId}`, -1],
  'message.held': (event) => [`message ${event.messageId}`, -1],
  'process.started': () => ['process', 1],
  'process.ended': () => ['process', -1],
};

function checkInvariants(actions) {
  const world = new World();
  for (const perform of actions) perform(world);
  const replayed = world.log().reduce(fold, undefined);
  const { status, lastEventId, ...followed } = world.client;
  for (const state of [world.journal.state, new Journal(store.session(world.id)).state, followed]) {
    expect(plain(state)).toEqual(plain(replayed));
  }

  world.endAgent();
  const log = world.log();
  const open = new Map();
  for (const event of log) {
    expect(eventSchema.safeParse(event).error).toBeUndefined();
    const [name, step] = SPANS[event.type]?.(event) ?? [];
    if (!name) continue;
    open.set(name, (open.get(name) ?? 0) + step);
    expect(open.get(name), name).toBe(step > 0 ? 1 : 0);
  }
  expect([[...open].filter(([, depth]) => depth !== 0), statusOf(world.journal.state)]).toEqual([[], 'idle']);
  const said = log.flatMap((event) => (event.type === 'text.delta' ? event.text : [])).join('');
  expect(
    world.journal.store.turns
      .page()
      .map(({ text }) => text)
      .join(''),
  ).toBe(said);
}

test.each([
  ['any order of sends, stops, switches, task frames and crashes', frames],
  ['malformed frames', fc.oneof(frames, mangledFrames)],
])('whatever opens closes once, and replay equals live, under %s', (_, anyFrame) => {
  fc.assert(fc.property(fc.array(actionsWith(anyFrame), { maxLength: 50, size: 'max' }), checkInvariants), {
    seed: 7,
    numRuns: 200,
  });
});
