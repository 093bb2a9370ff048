import { expect, it } from 'vitest';
import { countChanges, diffOfEdit, parseDiff, sideBySide } from './diff.ts';

const linesOf = (blocks) => blocks.flatMap(({ lines }) => lines);

it('numbers lines, and tells a file header from a removed line that looks like one', () => {
  const patch = 'diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -7,2 +7,2 @@ f()\n same\n--- comment\n+new\n\\ No newline\n';
  expect(linesOf(parseDiff(patch))).toMatchObject([
    { sign: ' ', oldNumber: 7, newNumber: 7 },
    { sign: '-', text: '-- comment', oldNumber: 8, newNumber: undefined },
    { sign: '+', text: 'new', oldNumber: undefined, newNumber: 8 },
  ]);
});

it('cuts a long hunk into blocks and loses no line', () => {
  const blocks = diffOfEdit({ path: 'x', oldText: '', newText: 'line\n'.repeat(50_000) });
  expect(countChanges(blocks)).toEqual({ additions: 50_000, deletions: 0 });
  expect(blocks).toHaveLength(1000);
});

it('shows only what an edit changes as changed', () => {
  const lines = linesOf(diffOfEdit({ path: 'x', oldText: 'a\nb', newText: 'a\nb\nc' }));
  expect(lines.map(({ sign, text }) => sign + text)).toEqual([' a', ' b', '+c']);
});

it('pairs removed lines with those that replaced them', () => {
  const rows = sideBySide(linesOf(parseDiff('-a\n-b\n+A\n c\n-d\n+D\n+E')));
  expect(rows.map((row) => `${row[0]?.text ?? '_'}${row[1]?.text ?? '_'}`)).toEqual(['aA', 'b_', 'cc', 'dD', '_E']);
});
