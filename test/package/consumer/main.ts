// Compiled and run outside the checkout, against the installed package.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createRuntime, HoldfastError, type Turn } from 'holdfast';
import { createClient } from 'holdfast/client';
import { script, scriptedEnvironment, startScriptedModel } from 'holdfast/testing';
import { parrot } from './parrot.js';

const scratch = () => mkdtempSync(join(tmpdir(), 'consumer-'));
const model = await startScriptedModel();
const env = scriptedEnvironment(model.url, scratch());
const runtime = await createRuntime({ dataDir: scratch(), env, adapters: [parrot(resolve('parrot-agent.mjs'))] });

async function ask(agent: string, text: string): Promise<Turn> {
  return (await runtime.open({ agent, settings: { cwd: scratch() }, trust: true })).ask(text);
}

console.log((await ask('claude', script({ say: 'From the library' }))).text);
console.log((await ask('parrot', 'hello')).text);
// This runs in a worker that is a file of its own in the package.
console.log((await runtime.api.listConversations({})).conversations.length);

const [url = '', token = ''] = process.argv.slice(2);
const client = createClient({ url, token });
// @ts-expect-error A setting's type is checked, by the compiler and then by the server.
await client.open({ agent: 'claude', settings: { model: 5 } }).catch((error: unknown) => {
  if (error instanceof HoldfastError) console.log(error.code);
});

await runtime.close({ agents: 'end' });
await model.close();
