// The real journal, store and driver of one session, with no process behind them.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { eventSchema } from '../../src/protocol/events.ts';
import { fold } from '../../src/protocol/fold.ts';
import { advance, statusOf, toSession } from '../../src/protocol/status.ts';
import { SessionLink } from '../../src/runtime/agent/link.ts';
import { closeWhatWasOpen } from '../../src/runtime/agent/process-end.ts';
import { Journal } from '../../src/runtime/session/journal.ts';
import { Store } from '../../src/store/store.ts';

const folder = mkdtempSync(join(tmpdir(), 'holdfast-invariants-'));
const store = new Store(folder);
afterAll(() => rmSync(folder, { recursive: true }));

const line = { write() {}, stage() {}, deliver() {} };
const outputs = { append() {} };
const plain = (value) => JSON.parse(JSON.stringify(value));
let count = 0;

export class World {
  id = `s${count++}`;

  constructor(adapter, memory = adapter.newMemory()) {
    this.adapter = adapter;
    const created = { type: 'session.created', sessionId: this.id, agent: adapter.id, settings: { cwd: '/' }, at: 1 };
    store.create(this.id, (session) => new Journal(session).begin(created));
    this.restartServer();
    this.client = toSession(this.journal.state, 1);
    this.startAgent(memory);
  }

  /** Everything in memory is lost. */
  restartServer() {
    this.closer?.abort();
    this.closer = new AbortController();
    this.journal = new Journal(store.session(this.id));
    this.journal.subscribe(({ events }) => {
      this.client = advance(this.client, plain(events));
    });
    this.link = new SessionLink({
      journal: this.journal,
      line,
      outputs,
      closed: this.closer.signal,
      onTaskEnd() {},
      onTurnEnd() {},
      onSecret() {},
    });
    this.driver = this.adapter.connect(this.link);
  }

  startAgent(memory = this.adapter.newMemory()) {
    this.journal.step(() => {
      this.journal.records.set('run', { posted: 0 });
      this.journal.records.set('memory', plain(memory));
      this.journal.emit({ type: 'process.started', pid: 1 });
    });
  }

  endAgent(ending) {
    this.journal.step(() => closeWhatWasOpen(this.link, ending, 'It crashed.'));
  }

  read(frame) {
    this.journal.step(() => this.driver.read(frame));
  }

  send(messageId = `m${count++}`) {
    const text = 'hello';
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

/** Whatever opened closes once, and a replay of the log equals the live state. It ends the world's agent. */
export function checkInvariants(world, { mayTakeHeld = false } = {}) {
  const replayed = world.log().reduce(fold, undefined);
  const { status, lastEventId, ...followed } = world.client;
  for (const state of [world.journal.state, new Journal(store.session(world.id)).state, followed]) {
    expect(plain(state)).toEqual(plain(replayed));
  }

  world.endAgent();
  world.closer.abort();
  const log = world.log();
  const [open, held] = [new Map(), new Set()];
  for (const event of log) {
    expect(eventSchema.safeParse(event).error?.message, event.type).toBeUndefined();
    const [name, step] = SPANS[event.type]?.(event) ?? [];
    if (!name) continue;
    if (mayTakeHeld && event.type === 'message.taken' && held.delete(event.messageId)) continue;
    if (event.type === 'message.held') held.add(event.messageId);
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
