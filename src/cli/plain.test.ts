import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plain, spelledOut } from './plain.ts';

const hostile = fc.string({ unit: fc.constantFrom(...'\x1b\x9b\x9d\x07\x08\r\n\t\x7f\0[]0;2Jm\\"a\u202e\u2028é') });

test('no control character but tab and line feed is left, and JSON keeps its meaning', () => {
  const property = fc.property(hostile, (text) => {
    expect(plain(text) + spelledOut(text)).not.toMatch(/[^\P{Cc}\t\n]|\u202e/u);
    expect(JSON.parse(spelledOut(JSON.stringify(text)))).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

test('colours go and their text stays', () => {
  expect(plain('\x1b[31mred\x1b[0m\r\n日本語 👩‍💻\t50%\r100%')).toBe('red\n日本語 👩‍💻\t50%\n100%');
});
