import { expect, test } from 'vitest';
import { changeOf, textOf } from './settings-form.ts';

const settings = {
  cwd: '/project',
  thinking: false,
  extraArgs: ['--add-dir', '/a b'],
  spendingLimit: 2.5,
  mcpServers: { docs: '[hidden]' },
  env: { KEY: '[hidden]' },
};

test('a form that says what is already set changes nothing', async () => {
  const { env, ...rest } = settings;
  const texts = Object.fromEntries([...Object.keys(rest), 'model'].map((name) => [name, textOf(name, settings)]));
  expect(await changeOf({ texts, variables: [...Object.entries(env), ['', '']] }, settings)).toEqual({});
});

test('an emptied field returns to its default', async () => {
  const form = { texts: { thinking: '', mcpServers: ' \n' }, variables: [] };
  expect(await changeOf(form, settings)).toEqual({ thinking: null, mcpServers: null, env: null });
});

test.each([
  ['$20', 20],
  [' 7,50 ', 7.5],
  ['1,000.25', 1000.25],
])('a spending limit of %j is %d', async (spendingLimit, dollars) => {
  expect(await changeOf({ texts: { spendingLimit } }, settings)).toEqual({ spendingLimit: dollars });
});

test('MCP servers can be pasted as a whole file, with comments', async () => {
  const mcpServers = '{ "mcpServers": { /* ours */ "db": { "command": "db" }, } }';
  expect(await changeOf({ texts: { mcpServers } }, settings)).toEqual({ mcpServers: { db: { command: 'db' } } });
});

test.each([
  [{ texts: { spendingLimit: 'lots' } }, /spending limit/],
  [{ texts: { mcpServers: '{ "a": ' } }, /MCP servers are not valid JSON/],
  [{ texts: { cwd: ' ' } }, /working folder/],
  [{ texts: {}, variables: [['', 'orphan']] }, /needs a name/],
])('%j is refused by name', async (form, message) => {
  await expect(changeOf(form, settings)).rejects.toThrow(message);
});
