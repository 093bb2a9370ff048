import { expect, test } from 'vitest';
import { titleFrom } from './titles.ts';

test.each([
  ['Fix the build', 'Fix the build'],
  ['\r\n---\r\n## Fix   the\tbuild\r\nIt is red.', 'Fix the build'],
  ['word '.repeat(30), `${'word '.repeat(12).trim()}…`],
  ['😀'.repeat(70), `${'😀'.repeat(60)}…`],
  ['???', ''],
])('%j is titled %j', (text, title) => expect(titleFrom(text)).toBe(title));
