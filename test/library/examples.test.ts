import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { createSandbox, shell } from '../sandbox.ts';

/** Does as each example asks. Nothing is allowed beforehand, so the examples' own rules must let it. */
function respond({ prompt, step }) {
  const command = /^Run `(.*)` in the background/m.exec(prompt)?.[1];
  return command && [shell(command), { say: 'Started' }][step];
}

test.each([
  ['first-session', /^ECHO .*What is in this folder\?\n\[completed\]\n$/s],
  ['switch-model', /Model: .*haiku.*Same process: true\.\nStopping sleep 600\n$/],
  ['attach-after-restart', /^Agents left running: 1\nStill running: sleep 10\nWoken by a task: WOKE completed\n$/],
])('the example %s runs, and leaves nothing running', async (name, expected) => {
  const { cwd, env, processes } = await createSandbox({ respond, claudeSettings: { permissions: {} } });
  const example = join(import.meta.dirname, '../../examples', `${name}.mjs`);
  expect((await promisify(execFile)(process.execPath, [example], { cwd, env })).stdout).toMatch(expected);
  expect(processes()).toEqual([]);
});
