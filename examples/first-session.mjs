// Asks Claude Code about the current folder, and streams its reply. No server is needed.

import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime } from 'holdfast';

const runtime = await createRuntime({ dataDir: mkdtempSync(join(tmpdir(), 'holdfast-')) });
try {
  const session = await runtime.open({ agent: 'claude', settings: { cwd: process.cwd() }, trust: true });
  await session.send('What is in this folder?');

  for await (const event of session.events()) {
    if (event.type === 'text.delta') process.stdout.write(event.text);
    // A request waits until someone answers it.
    if (event.type === 'request.opened') await session.answer(event.request.id, { decision: 'deny' });
    if (event.type === 'turn.ended') {
      console.log(`\n[${event.error?.message ?? event.status}]`);
      break;
    }
  }
} finally {
  await runtime.close({ agents: 'end' });
}
