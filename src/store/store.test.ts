import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Journal } from '../runtime/session/journal.ts';
import { Database } from './database.ts';
import { Store } from './store.ts';

function openJournal() {
  const folder = mkdtempSync(join(tmpdir(), 'holdfast-store-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const store = new Store(folder);
  const journal = store.create('s', (session) => new Journal(session));
  journal.begin({ type: 'session.created', sessionId: 's', agent: 'a', settings: { cwd: '/' }, at: 1 });
  return { folder, store, journal };
}

function addTurns(journal, count, text = (n) => `said ${n} \0 \ud83d`) {
  journal.step(() => {
    for (let n = 0; n < count; n++) {
      journal.emit({ type: 'turn.started', turnId: `t${n}`, cause: 'task' });
      journal.emit({ type: 'text.delta', text: text(n) });
      journal.emit({ type: 'turn.ended', turnId: `t${n}`, status: 'completed' });
    }
  });
}

test('pages of the log cover it exactly, in either direction', () => {
  const { journal } = openJournal();
  addTurns(journal, 400, (n) => 'x'.repeat(n % 50 === 0 ? 700_000 : 1));
  const all = Array.from({ length: 1201 }, (_, index) => index + 1);
  for (const [direction, start] of [
    ['after', 0],
    ['before', undefined],
  ]) {
    const pages = [];
    for (let next = start; next !== null; ) {
      const page = journal.store.log.page({ [direction]: next });
      pages.push(page.events.map(({ id }) => id));
      next = page.next;
    }
    expect(pages.length).toBeGreaterThan(3);
    expect((direction === 'after' ? pages : pages.reverse()).flat()).toEqual(all);
  }
});

test('turns come in pages, oldest first, with any text intact', () => {
  const { journal } = openJournal();
  addTurns(journal, 60);
  const latest = journal.store.turns.page();
  expect([latest.length, latest[0].id, latest.at(-1).text]).toEqual([50, 't10', 'said 59 \0 \ud83d']);
  expect(journal.store.turns.page('t10').map(({ id }) => id)).toEqual(Array.from({ length: 10 }, (_, n) => `t${n}`));
});

test('a step that throws leaves no trace', () => {
  const { store, journal } = openJournal();
  const before = journal.state;
  const failing = () => {
    journal.emit({ type: 'session.updated', change: { title: 'never' } });
    throw new Error('halfway');
  };
  expect(() => journal.step(failing)).toThrow('halfway');
  expect([journal.state, store.sessions()[0].lastEventId]).toEqual([before, 1]);
});

test('a copy of the file alone, made after closing, is whole', () => {
  const { folder, store, journal } = openJournal();
  addTurns(journal, 3);
  store.close();
  const copy = mkdtempSync(join(folder, 'copy-'));
  copyFileSync(join(folder, 'holdfast.db'), join(copy, 'holdfast.db'));
  expect(new Store(copy).session('s').turns.page()).toHaveLength(3);
});

test('data of a later format is refused, untouched', () => {
  const { folder, store } = openJournal();
  store.close();
  const database = new Database(join(folder, 'holdfast.db'));
  database.exec('PRAGMA user_version = 99');
  expect(() => new Store(folder)).toThrow(/format 99.*Upgrade/);
  expect(database.all('SELECT id FROM sessions')).toEqual([{ id: 's' }]);
});

test('a deleted session is gone at once, and its rows go even if the first try is cut short', async () => {
  const { folder, store, journal } = openJournal();
  addTurns(journal, 1000);
  await store.index.catchUp();
  journal.store.delete();
  expect([store.sessions(), store.session('s'), await store.index.search('said')]).toEqual([[], undefined, []]);
  const cutShort = store.purge();
  store.close();
  await cutShort;
  await new Store(folder).purge();
  const sql = 'SELECT 1 FROM events UNION ALL SELECT 1 FROM passages UNION ALL SELECT 1 FROM sessions';
  expect(new Database(join(folder, 'holdfast.db')).all(sql)).toEqual([]);
});

test('a write that comes after the store is closed fails, and the process lives', () => {
  const { store, journal } = openJournal();
  store.close();
  expect(() => journal.store.delete()).toThrow(/not open/);
});
