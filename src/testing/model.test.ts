import { expect, onTestFinished, test } from 'vitest';
import { script, startScriptedModel } from './index.ts';

const APIS = { messages: 'messages', responses: 'input', 'chat/completions': 'messages' };

async function start(api, options?) {
  const model = await startScriptedModel(options);
  onTestFinished(model.close);
  const post = (texts, more = {}) => {
    const conversation = texts.map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content }));
    const body = JSON.stringify({ model: 'any', stream: true, tools: [{}], [APIS[api]]: conversation, ...more });
    return fetch(`${model.url}/v1/${api}`, { method: 'POST', body });
  };
  return { model, post, reply: async (...texts) => (await post(texts)).text() };
}

test.each(Object.keys(APIS))('%s follows a script, and has a reply for what has none', async (api) => {
  const { model, post, reply } = await start(api);
  expect(await reply(script({ say: 'first', words: 2 }))).toMatch(/first.*w0:\d+\.\d\d .*w1:/s);
  expect(await reply('hello')).toContain('ECHO hello');
  expect(await reply('<task-notification><status>failed</status>')).toContain('WOKE failed');
  expect((await post(['hello'], { model: 'no-such-model' })).status).toBe(404);
  expect((await post([script({ status: 429, headers: { 'retry-after': '7' } })])).headers.get('retry-after')).toBe('7');
  await post(['a side call'], { tools: [] });
  expect(model.requests).toHaveLength(4);
});

test.each(Object.keys(APIS))(
  '%s tells `respond` the prompt and the step, and leaves the rest to the script',
  async (api) => {
    const respond = ({ prompt, step }) => (prompt === 'plain' ? { say: `step ${step}` } : undefined);
    const { reply } = await start(api, { respond });
    expect(await reply('plain', 'a reply')).toContain('step 1');
    expect(await reply(script({ say: 'only' }), 'only')).toContain('DONE');
  },
);

test('a gate holds a reply after its text, and stays open', async () => {
  const { model, post, reply } = await start('messages');
  const prompt = script({ say: 'early', gate: 'go', tool: 'late' });
  let seen = '';
  let atGate;
  for await (const chunk of (await post([prompt])).body.pipeThrough(new TextDecoderStream())) {
    seen += chunk;
    if (!seen.includes('early')) continue;
    atGate ??= seen;
    model.open('go');
  }
  expect([atGate.includes('late'), seen.includes('late')]).toEqual([false, true]);
  expect(await reply(prompt)).toContain('late');
});
