import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { Journal } from '../src/runtime/session/journal.ts';
import { Store } from '../src/store/store.ts';

const TOPICS = ['parser', 'cache', 'login form', 'migration', 'retry loop', 'date picker', 'build script'];

function addTurn(journal, n) {
  const [turnId, messageId, toolId, topic] = [randomUUID(), randomUUID(), randomUUID(), TOPICS[n % TOPICS.length]];
  const text = `Why does the ${topic} fail in case ${n}?`;
  const tool = { id: toolId, name: 'Bash', kind: 'command', title: 'Run the tests', command: `npm test -- ${n}` };
  const answer = `The **${topic}** reads \`value${n}\` too early.\n\n- wait for it\n- add a test\n\n\`\`\`ts\nawait ready(${n});\n\`\`\``;
  for (const event of [
    { type: 'message.stored', message: { id: messageId, preview: text, attachments: [], state: 'sent' } },
    { type: 'turn.started', turnId, cause: 'user' },
    { type: 'message.taken', messageId, text, attachments: [] },
    { type: 'tool.started', tool },
    { type: 'tool.ended', toolId, result: { failed: false, output: 'ok 1 passes\n'.repeat(20) } },
    { type: 'text.delta', text: `${answer}\n\nThat ends answer ${n}.` },
    { type: 'turn.ended', turnId, status: 'completed' },
  ]) {
    journal.emit(event);
  }
}

/** Stores a session for each number of turns, through the runtime's own journal, and gives their ids. */
export async function storeSessions({ dataDir, cwd }, turnCounts) {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const store = new Store(dataDir);
  store.trust(cwd);
  const ids = turnCounts.map((turns, index) => {
    const sessionId = randomUUID();
    const journal = store.create(sessionId, (session) => new Journal(session));
    journal.begin({ type: 'session.created', sessionId, agent: 'claude', settings: { cwd }, at: Date.now() });
    journal.emit({ type: 'session.updated', change: { title: `Session ${index}` } });
    for (let done = 0; done < turns; done += 500) {
      journal.step(() => {
        for (let n = done; n < Math.min(turns, done + 500); n++) addTurn(journal, n);
      });
    }
    return sessionId;
  });
  await store.index.catchUp();
  store.close();
  return ids;
}
