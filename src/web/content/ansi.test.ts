import { expect, it } from 'vitest';
import { coloredRuns, plainText } from './ansi.ts';

it.each([
  ['a title', '\x1b]0;title\x07text', 'text'],
  ['a link', '\x1b]8;;javascript:x\x1b\\text\x1b]8;;\x1b\\', 'text'],
  ['cursor moves', '\x1b[2J\x1b[?25l\x1b(Btext\x1b7\x07', 'text'],
  ['an escape that is cut off', 'text\x1b[3', 'text'],
  ['a progress bar', '10%\r50%\x1b[2K\x1b[1G100%\r\ndone\r\n', '100%\ndone\n'],
])('drops all but the text of %s', (_, printed, text) => {
  expect(plainText(printed)).toBe(text);
  expect(coloredRuns(printed).map(({ content }) => content)).toEqual([text]);
});

it('keeps a colour that was set before a carriage return', () => {
  expect(coloredRuns('\x1b[31mold\rnew\x1b[0m <b>')).toMatchObject([
    { content: 'new', fg: 'ansi-red' },
    { content: ' <b>', fg: null },
  ]);
});
