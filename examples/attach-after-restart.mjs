// Closes a runtime while a task runs. The next one attaches to the same agent, which then hears the task's result.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime } from 'holdfast';

const dataDir = mkdtempSync(join(tmpdir(), 'holdfast-'));
const settings = { cwd: process.cwd(), extraArgs: ['--allowedTools=Bash(sleep 10)'] };

const first = await createRuntime({ dataDir });
const started = await first.open({ agent: 'claude', settings, trust: true });
await started.ask('Run `sleep 10` in the background, and tell me when it ends.');
const { agentsLeft } = await first.close({ agents: 'leave' });
console.log(`Agents left running: ${agentsLeft}`);

// This could be another process, an hour later.
const second = await createRuntime({ dataDir });
try {
  const session = second.session(started.id);
  for (const task of await session.tasks()) console.log(`Still running: ${task.command}`);
  await session.idle();
  const { cause, text } = (await session.turns()).at(-1);
  console.log(`Woken by a ${cause}: ${text}`);
} finally {
  await second.close({ agents: 'end' });
}
