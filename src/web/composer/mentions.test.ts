import { expect, test } from 'vitest';
import { complete, mentionAt } from './mentions.ts';

test.each([
  ['/rev', '/', 'rev'],
  ['@', '@', ''],
  ['look at\n@src/ap', '@', 'src/ap'],
])('%j ends in a mention', (text, sign, query) => {
  expect(mentionAt(text, text.length)).toMatchObject({ sign, query });
});

test.each(['', 'see /etc', 'me@example.com', '@done ', '/compact now', `x${'@'.repeat(400)}`])(
  '%j does not',
  (text) => {
    expect(mentionAt(text, text.length)).toBeUndefined();
  },
);

test('completing replaces the whole word under the caret, and quotes a name with spaces', () => {
  const text = 'see @no-te here';
  expect(complete(text, mentionAt(text, 7), 'my notes.md')).toEqual({ text: 'see @"my notes.md" here', caret: 19 });
});
