import { chmodSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRuntime } from '../../src/runtime/index.ts';
import { createSandbox } from '../rig.ts';

const modeOf = (path) => statSync(path).mode & 0o777;

test("a folder that holds a person's own files is refused, and left as it was", async () => {
  const { cwd, env, touch } = await createSandbox();
  chmodSync(cwd, 0o755);
  touch('train.py');
  await expect(createRuntime({ dataDir: cwd, env })).rejects.toThrow(/train\.py.*a folder of its own/);
  expect([modeOf(cwd), readdirSync(cwd)]).toEqual([0o755, ['train.py']]);
});

test('a folder made by hand becomes private, and only ended runs are removed from it', async () => {
  const { dataDir, env } = await createSandbox();
  for (const name of ['experiment-1', '0123456789abcdef']) mkdirSync(join(dataDir, 'runs', name), { recursive: true });
  writeFileSync(join(dataDir, 'config.json'), '{}');
  for (let opening = 0; opening < 2; opening++) {
    chmodSync(dataDir, 0o755);
    await (await createRuntime({ dataDir, env })).close();
    expect([modeOf(dataDir), readdirSync(join(dataDir, 'runs'))]).toEqual([0o700, ['experiment-1']]);
  }
});
