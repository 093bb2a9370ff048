import { expect, test } from 'vitest';
import { pick } from './naming.ts';

const sessions = [
  { id: 'db01f2a3-0000', title: 'Fix the login' },
  { id: '77aa88bb-0000', title: 'Move the db, as db01f2a3 found' },
];

test.each([true, false])('a word of one title is not taken for the start of another id (loosely: %s)', (loosely) => {
  expect(() => pick(sessions, 'db', 'session', loosely)).toThrow('more than one');
  expect(pick(sessions, 'db01f2a3', 'session', loosely)).toBe(sessions[0]);
  expect(pick(sessions, '77', 'session', loosely)).toBe(sessions[1]);
});
