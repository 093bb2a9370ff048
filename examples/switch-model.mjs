// Switches the model while a background task runs. The agent's process and the task both go on.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime } from 'holdfast';

const runtime = await createRuntime({ dataDir: mkdtempSync(join(tmpdir(), 'holdfast-')) });
try {
  const settings = { cwd: process.cwd(), extraArgs: ['--allowedTools=Bash(sleep 600)'] };
  const session = await runtime.open({ agent: 'claude', settings, trust: true });
  await session.ask('Run `sleep 600` in the background.');
  const before = await session.state();

  const turn = await session.ask('Which model are you?', { settings: { model: 'haiku' } });
  const after = await session.state();
  console.log(turn.text);
  console.log(`Model: ${after.inForce.model}. Same process: ${after.pid === before.pid}.`);

  for (const task of after.tasks) {
    console.log(`Stopping ${task.command}`);
    await session.stopTask(task.id);
  }
  await session.idle();
} finally {
  await runtime.close({ agents: 'end' });
}
