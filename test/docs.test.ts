import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FLAGS } from '../src/cli/settings-flags.ts';
import { VERBS } from '../src/cli/verbs.ts';
import { ERROR_CODES } from '../src/protocol/errors.ts';
import { eventSchema } from '../src/protocol/events.ts';
import { ROUTES } from '../src/protocol/routes.ts';

function missingFrom(page, mentions) {
  const text = readFileSync(join(import.meta.dirname, '../docs', page), 'utf8').replace(/ +/g, ' ');
  return mentions.filter((mention) => !text.includes(mention));
}

test('the API page has every route, event and error code', () => {
  const routes = Object.entries(ROUTES).map(
    ([name, { method, path }]) => `\`${method} ${path.replace('/sessions/:sessionId/', '…/')}\` | \`${name}\``,
  );
  const names = [...eventSchema.options.map(({ shape }) => shape.type.value), ...Object.keys(ERROR_CODES)];
  expect(missingFrom('api.md', [...routes, ...names.map((name) => `\`${name}\``)])).toEqual([]);
});

test('the CLI page has every verb that people use, and every setting', () => {
  const verbs = [...VERBS.keys()].filter((verb) => verb !== 'bridge').map((verb) => `\`${verb}`);
  expect(missingFrom('cli.md', [...verbs, ...Object.values(FLAGS).map((flag) => `\`--${flag}\``)])).toEqual([]);
});
