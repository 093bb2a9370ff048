import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readConfig } from './config.ts';

function read(text?) {
  const dataDir = mkdtempSync(join(tmpdir(), 'holdfast-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  if (text !== undefined) writeFileSync(join(dataDir, 'config.json'), text);
  return readConfig(dataDir);
}

test.each([undefined, '', '\uFEFF\r\n'])('takes %j as no configuration', async (text) => {
  expect(await read(text)).toEqual({ agents: {}, allowOrigins: [] });
});

test('reads a file as an editor saves it', async () => {
  const text =
    '\uFEFF{\r\n // mine\r\n "agents": { "x": { "command": "x", /* ! */ "env": { "PORT": 80, }, }, },\r\n}\r\n';
  expect((await read(text)).agents).toEqual({ x: { command: 'x', env: { PORT: '80' } } });
});

test.each([
  ['{\n"agents": {}\n"allowOrigins": [] }', /config\.json: .* at 3:1/],
  ['{ "agent": {} }', /config\.json: .*"agent"/],
  ['{ "agents": { "x": { "args": "--acp" } } }', /agents\.x\.args: .*array/],
])('says where %j is wrong', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
