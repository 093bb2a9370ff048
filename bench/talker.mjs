// Talks to Claude Code, through the bare Agent SDK or a Holdfast server, in a process of its own. The parent gives orders.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { PassThrough } from 'node:stream';
import { json } from 'node:stream/consumers';

const now = () => performance.timeOrigin + performance.now();
let delays = [];
let onTurnEnd;

/** Each scripted word carries the time at which the model wrote it. */
const hear = (text) => {
  const at = now();
  if (delays) for (const [, written] of text.matchAll(/:([\d.]+) /g)) delays.push(at - written);
};

async function bareSdk({ cwd }) {
  const { query } = await import('@anthropic-ai/claude-agent-sdk');
  const prompt = new PassThrough({ objectMode: true });
  const systemPrompt = { type: 'preset', preset: 'claude_code' };
  const options = { cwd, systemPrompt, includePartialMessages: true, permissionMode: 'default', canUseTool() {} };
  const agent = query({ prompt, options });
  await agent.initializationResult();
  (async () => {
    for await (const { type, event } of agent) {
      if (event?.delta?.text) hear(event.delta.text);
      if (type === 'result') onTurnEnd();
    }
  })();
  return {
    send: (content) =>
      prompt.write({ type: 'user', uuid: randomUUID(), message: { role: 'user', content }, parent_tool_use_id: null }),
    close: () => agent.close(),
  };
}

const keptAlive = new Agent({ keepAlive: true });

async function holdfast({ cwd, url, token }) {
  const open = async (method, path, body) => {
    const call = request(`${url}/api/sessions${path}`, {
      method,
      agent: keptAlive,
      headers: { authorization: `Bearer ${token}` },
    });
    return (await once(call.end(body && JSON.stringify(body)), 'response'))[0];
  };
  const call = async (...args) => json(await open(...args));
  const { id } = await call('POST', '', { agent: 'claude', trust: true, settings: { cwd } });
  const events = await open('GET', `/${id}/events`);
  let rest = '';
  events.setEncoding('utf8').on('data', (chunk) => {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    for (const event of lines.filter((line) => line.startsWith('data:')).map((line) => JSON.parse(line.slice(5)))) {
      if (event.type === 'text.delta') hear(event.text);
      if (event.type === 'turn.ended') onTurnEnd();
    }
  });
  await call('GET', `/${id}/offer`);
  return { send: (text) => call('POST', `/${id}/messages`, { text }), close: () => call('DELETE', `/${id}`) };
}

let session;
const orders = {
  async open(target) {
    await session?.close();
    session = await (target.url ? holdfast : bareSdk)(target);
  },
  async ask({ text, timeWords }) {
    delays = timeWords && [];
    const ended = new Promise((resolve) => {
      onTurnEnd = resolve;
    });
    const sentAt = now();
    await Promise.all([session.send(text), ended]);
    return { sentAt, delays };
  },
};
process.on('message', async ([order, details]) => process.send((await orders[order](details)) ?? {}));
