import fc from 'fast-check';
import { expect, it } from 'vitest';
import { closeOpenSpan, parseBlocks } from './blocks.ts';

const shown = ({ settled, open }) =>
  JSON.stringify(
    [...settled, ...open].filter(({ type }) => type !== 'space'),
    (key, value) => (key === 'raw' ? undefined : value),
  );

it('parses a text the same in pieces as whole', () => {
  const line = fc.constantFrom(
    ...['', '', '', 'words **bold**', '# Title', '===', '---', '- item', '  - inner', '1. one', '12. twelve'],
    ...['> quote', '```', '```ts', '    indented', 'a | b', '- | -', '<div>', '[ref]', '[ref]: http://a.test'],
  );
  const property = fc.property(
    fc.array(line, { maxLength: 25, size: 'max' }),
    fc.constantFrom('\n', '\r\n'),
    (lines, end) => {
      const text = lines.join(end);
      let blocks;
      for (let length = 0; length <= text.length; length++) blocks = parseBlocks(text.slice(0, length), blocks);
      expect(shown(blocks)).toBe(shown(parseBlocks(text)));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 150 });
});

it('leaves early blocks alone as more text comes', () => {
  const before = parseBlocks('one\n\ntwo\n\nthree');
  const after = parseBlocks('one\n\ntwo\n\nthree and more', before);
  expect(after.settled[0]).toMatchObject({ text: 'one' });
  expect(after.settled[0]).toBe(before.settled[0]);
});

it('shows as plain text what nests too deep to parse', () => {
  expect(parseBlocks(`${'> '.repeat(20_000)}x`).open).toMatchObject([{ type: 'html' }]);
});

it('leaves a paragraph of endless marks as it is, and parses the next', () => {
  const { settled, open } = parseBlocks(`${'_a_b '.repeat(80_000)}\n\n**bold**`);
  expect([...settled, ...open]).toMatchObject([{ tokens: [{ type: 'text' }] }, {}, { tokens: [{ type: 'strong' }] }]);
});

it.each([
  ['run `npm te', 'run `npm te`'],
  ['**done** and **half ', '**done** and **half**'],
  ['`a ** b` is 2 ** 3', '`a ** b` is 2 ** 3'],
  ['```\nx = `y', '```\nx = `y'],
])('closes the open span of %j', (text, closed) => {
  expect(closeOpenSpan(text, parseBlocks(text))).toBe(closed);
});
