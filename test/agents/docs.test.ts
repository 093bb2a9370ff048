import { readFileSync } from 'node:fs';
import { lexer } from 'marked';
import { expect, test } from 'vitest';
import { CASES, PROFILES } from './suite.ts';

const WHEN = { now: 'at once', next_turn: 'next turn', new_process: 'new process' };
const names = PROFILES.map(({ adapter }) => adapter.name);

/** The rows of the table in docs/agents.md that starts with this heading, the headings first. */
function table(corner) {
  const page = readFileSync(new URL('../../docs/agents.md', import.meta.url), 'utf8');
  const { header, rows } = lexer(page).find(({ type, header }) => type === 'table' && header[0].text === corner);
  return [header, ...rows].map((cells) => cells.map(({ text }) => text));
}

test.each(PROFILES)(
  '$adapter.name skips a case only where its adapter declares no such capability',
  ({ adapter, skips }) => {
    expect(CASES.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(skips)));
    for (const { name, needs } of CASES.filter(({ needs }) => needs)) {
      expect(name in skips, name).toBe(!adapter.capabilities[needs]);
    }
  },
);

test('every capability has a case', () => {
  const { settings, ...flags } = PROFILES[0].adapter.capabilities;
  expect(new Set(CASES.flatMap(({ needs }) => needs ?? []))).toEqual(new Set(Object.keys(flags)));
});

test('the table of capabilities is the suite', () => {
  expect(table('The agent')).toEqual([
    ['The agent', ...names],
    ...CASES.map(({ name }) => [name, ...PROFILES.map(({ skips }) => (name in skips ? 'no' : 'yes'))]),
  ]);
});

test('the table of settings is what the adapters declare', () => {
  const declared = PROFILES.map(({ adapter }) => adapter.capabilities.settings);
  const rows = [...new Set(declared.flatMap(Object.keys))].map((name) => [
    `\`${name}\``,
    ...declared.map((when) => WHEN[when[name]] ?? 'no'),
  ]);
  const [header, ...listed] = table('Setting');
  expect(header).toEqual(['Setting', ...names]);
  expect(listed.toSorted()).toEqual(rows.toSorted());
});
