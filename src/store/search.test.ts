import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../test/repository.ts';
import { Store } from './store.ts';

const ask = (text) => ({ type: 'message.taken', messageId: 'm', text, attachments: [] });
const say = (text) => ({ type: 'text.delta', text });
const run = (id, title, command) => ({
  type: 'tool.started',
  tool: { id, name: 'Bash', kind: 'command', title, command },
});

function opened(folder = scratchFolder()) {
  const store = new Store(folder);
  onTestFinished(() => store.close());
  let clock = 1_800_000_000_000;
  const add = (id, ...events) => {
    const session = store.session(id) ?? store.create(id, (created) => created);
    const last = session.log.lastId();
    const entries = events.map((event, n) => ({ event: { id: last + n + 1, at: ++clock, ...event }, state: {} }));
    session.commit({ entries, records: new Map(), messages: new Map() });
  };
  const search = (q) => store.index.search(q);
  const matched = async (q) => (await search(q)).map(({ snippet }) => snippet[1]);
  return { folder, store, add, search, matched };
}

test.each([
  ['请修复登录页面的错误', '登录', '登录'],
  ['请修复登录页面的错误', '错', '错'],
  ['请修复登录页面的错误', '录登', undefined],
  ['Reactのサーバーを再起動した', 'ｻｰﾊﾞｰ', 'サーバー'],
  ['Reactのサーバーを再起動した', 'react 起動', 'React'],
  ['ช่วยแก้ไขข้อผิดพลาดนี้', 'ผิดพลาด', 'ผิดพลาด'],
  ['로그인오류를 고쳐줘', '오류', '오류'],
  ['त्रुटि ठीक करें', 'त्रुटि', 'त्रुटि'],
  ['أَصْلِح الخطأ', 'اصلح', 'أَصْلِح'],
  ['Le CAFÉ de la Straße', 'cafe', 'CAFÉ'],
  ['Le cafe de la Straße', 'cafe\u0301 de la STRASSE', 'cafe de la Straße'],
  ['Ошибка: οδόστρωμα', 'ΟΔΟΣ ошиб', 'οδόστρωμα'],
  ['call foo_bar() here', 'foo_bar()', 'foo_bar'],
  ['call foo_bar() here', 'bar_foo', undefined],
  ['see src/store/search.ts:12', 'store/sea', 'store/search'],
  ['this AND that, NOT "those"', 'NOT AND', 'NOT'],
  ['this AND that, NOT "those"', '"those', 'those'],
  ['one two three', '"one three"', undefined],
  ['one two three', 'three -one*', 'three'],
  ['const f = (x) => x', '=>', '=>'],
  ['a > b = c', '=>', undefined],
  ['ship it🚀now', '🚀', '🚀'],
  ['nul\0byte and \ud800 half', 'byte half', 'byte'],
])('in %j, %j matches %j', async (text, query, match) => {
  const { add, matched } = opened();
  add('s', ask(text));
  expect(await matched(query)).toEqual(match ? [match] : []);
});

test('takes any text as a query, and finds any text by itself', async () => {
  const { add, search } = opened();
  const syntax = fc.constantFrom('"', "'", '*', '(', ')', ' ', 'NEAR', ' OR ', ':', '^', '-', '\\', '\0', '{', 'a');
  const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme' }), fc.string({ unit: syntax }));
  let count = 0;
  const property = fc.asyncProperty(texts, async (text) => {
    const id = `s${count++}`;
    add(id, ask(text));
    const results = await search(text);
    if (/[\p{L}\p{N}\p{P}\p{S}]/u.test(text)) expect(results[0]?.sessionId).toBe(id);
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test('gives messages, replies and commands, newest first, each once and with its place', async () => {
  const { add, search } = opened();
  add('a', ask('Please deploy the app'));
  add('b', run('t', 'Ship', 'make deploy'), run('t', 'Ship it', 'make deploy'));
  add('a', say('\n\n'), say('I will dep'), { type: 'usage.reported' }, say('loy\nit.'), {
    type: 'turn.ended',
    turnId: 't',
  });
  add('b', { type: 'subagent.text', taskId: 'x', text: 'Deployed' }, { type: 'thinking.delta', text: 'deploy' });
  expect(await search('deplo')).toEqual([
    { sessionId: 'b', eventId: 3, role: 'agent', snippet: ['', 'Deployed', ''], at: 1_800_000_000_009 },
    { sessionId: 'a', eventId: 3, role: 'agent', snippet: ['I will ', 'deploy', ' it.'], at: 1_800_000_000_005 },
    { sessionId: 'b', eventId: 1, role: 'tool', snippet: ['Ship make ', 'deploy', ''], at: 1_800_000_000_002 },
    { sessionId: 'a', eventId: 1, role: 'user', snippet: ['Please ', 'deploy', ' the app'], at: 1_800_000_000_001 },
  ]);
});

test('follows a reply that is still streaming, across a restart', async () => {
  const first = opened();
  first.add('s', say('hippo'));
  expect(await first.matched('hippo')).toEqual(['hippo']);
  const { add, matched } = opened(first.folder);
  add('s', say('potamus'));
  expect(await matched('hippo')).toEqual(['hippopotamus']);
});

test('finds every word of a very long reply, as one result', async () => {
  const { add, search, matched } = opened();
  const words = Array.from({ length: 9000 }, (_, n) => `word${n}x`);
  add('s', ...words.map((word) => say(`${word} `)));
  expect(await search('word')).toMatchObject([{ eventId: 1, snippet: ['', 'word0x', expect.stringMatching(/…$/)] }]);
  for (let n = 1650; n < 1750; n++) expect(await matched(`"${words[n]} ${words[n + 1]}"`)).toHaveLength(1);
  expect(await matched('word8999x')).toEqual(['word8999x']);
});

test('keeps the order of thousands of events from one instant', async () => {
  const { add, search } = opened();
  add('s', ...Array.from({ length: 2500 }, () => ({ ...ask('same'), at: 5 })));
  expect((await search('same')).map(({ eventId }) => eventId)).toEqual(Array.from({ length: 50 }, (_, n) => 2500 - n));
});

test('keeps nothing of a deleted session, even one deleted while it is indexed', async () => {
  const { folder, store, add, search } = opened();
  add('kept', ask('shared'));
  add('gone', ask('shared'), say('zzconfidential'));
  expect(await search('shared')).toHaveLength(2);
  add('gone', ...Array.from({ length: 1000 }, () => ask('shared')));
  const searching = search('shared');
  await new Promise(setImmediate);
  store.session('gone').delete();
  expect(await searching).toMatchObject([{ sessionId: 'kept' }]);

  await store.purge();
  const stored = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join();
  expect([stored.includes('shared'), stored.includes('confidential')]).toEqual([true, false]);
});
