import { expect, test } from 'vitest';
import { bash, blockUntil, endedTurn, eventOf, script, startRuntimeRig, subagent, write } from '../rig.ts';

async function asking(...replies) {
  const rig = await startRuntimeRig();
  const session = await rig.open();
  const sent = await session.send(
    script(...replies.map((reply) => (typeof reply === 'function' ? reply(rig) : reply))),
  );
  const { request } = await eventOf(session, 'request.opened');
  return { rig, session, sent, request };
}
const writing = (name) => (rig) => write(rig.path(name));

test('asks before a write, shows the edit, and takes only the first of two answers', async () => {
  const { rig, session, sent, request } = await asking(writing('report'));
  expect(request).toMatchObject({
    kind: 'approval',
    tool: { edits: [{ path: rig.path('report'), newText: 'written' }] },
  });
  expect([(await session.state()).status, rig.exists('report')]).toEqual(['needs_input', false]);
  const answers = await Promise.allSettled(
    ['allow', 'deny'].map((decision) => session.answer(request.id, { decision })),
  );
  expect(answers).toMatchObject([{ status: 'fulfilled' }, { reason: { code: 'already_answered' } }]);
  await sent.turn();
  expect(rig.read('report')).toBe('written');
});

test('a denial tells the agent why', async () => {
  const { rig, session, sent, request } = await asking(writing('report'));
  await session.answer(request.id, { decision: 'deny', reason: 'wrong folder' });
  await sent.turn();
  expect([rig.exists('report'), rig.modelHeard('wrong folder')]).toEqual([false, true]);
});

test('"always" stops the asking, and the session shows the mode that it led to', async () => {
  const { rig, session, sent, request } = await asking(writing('one'), writing('two'));
  expect(request.always).toBe('All edits in this session');
  await session.answer(request.id, { decision: 'allow', always: true });
  await sent.turn();
  const { settings, inForce } = await session.state();
  expect([rig.exists('two'), settings.permissionMode, inForce.permissionMode]).toEqual([
    true,
    'acceptEdits',
    'acceptEdits',
  ]);
});

test('a question is answered with choices or typed text', async () => {
  const options = ['Oolong', 'Sencha'].map((label) => ({ label, description: 'A tea' }));
  const questions = [{ question: 'Which tea?', header: 'Tea', multiSelect: false, options }];
  const { rig, session, sent, request } = await asking({ tool: 'AskUserQuestion', input: { questions } });
  expect(request).toMatchObject({ kind: 'question', questions: [{ text: 'Which tea?', options }] });
  await expect(session.answer(request.id, { decision: 'allow' })).rejects.toMatchObject({ code: 'invalid_request' });
  await session.answer(request.id, { decision: 'allow', answers: { [request.questions[0].id]: ['Rooibos'] } });
  await sent.turn();
  expect(rig.modelHeard('Rooibos')).toBe(true);
});

test('an approved plan ends plan mode', async () => {
  const rig = await startRuntimeRig({
    respond({ prompt, step }) {
      const planFile = /\/[^\s"]*\/plans\/[\w-]+\.md/.exec(JSON.stringify(rig.model.requests.at(-1)?.body ?? ''))?.[0];
      const replies = [
        bash('true'),
        { tool: 'Write', input: { file_path: planFile, content: '# Brew' } },
        { tool: 'ExitPlanMode', input: {} },
      ];
      return prompt.includes('plan it') ? replies[step] : undefined;
    },
  });
  const session = await rig.open({ permissionMode: 'plan' });
  const sent = await session.send('plan it');
  const { request } = await eventOf(session, 'request.opened');
  expect(request).toMatchObject({ kind: 'plan', plan: '# Brew' });
  await session.answer(request.id, { decision: 'allow' });
  await sent.turn();
  expect((await session.state()).inForce.permissionMode).toBe('default');
});

test("a subagent's request waits with no turn open, through an interrupt and past the idle timeout's reach", async () => {
  const rig = await startRuntimeRig({ runtime: { idleTimeoutMs: 1 } });
  const session = await rig.open();
  await session.ask(script(subagent(bash(blockUntil('go')), write(rig.path('report'))), { say: 'started' }));
  rig.touch('go');
  const { requests, tasks, turn } = await session.until((state) => state.requests.length > 0);
  expect([requests[0].taskId, turn]).toEqual([tasks[0].id, null]);
  await session.send(script({ say: 'busy', gate: 'never' }));
  await eventOf(session, 'text.delta', ({ text }) => text === 'busy');
  await session.interrupt();
  await session.answer(requests[0].id, { decision: 'allow' });
  await endedTurn(session, 'task');
  expect(rig.exists('report')).toBe(true);
});

test("an interrupt withdraws the main agent's request", async () => {
  const { session, sent } = await asking(writing('report'));
  await session.interrupt();
  expect([(await sent.turn()).status, (await session.state()).requests]).toEqual(['interrupted', []]);
});

test('an agent that dies fails its turn and expires its request, with the cause', async () => {
  const { session, sent, request } = await asking(writing('report'));
  await session.send('queued');
  process.kill((await session.state()).pid, 'SIGKILL');
  expect(await sent.turn()).toMatchObject({ status: 'failed', error: { message: expect.stringContaining('SIGKILL') } });
  await expect(session.answer(request.id, { decision: 'allow' })).rejects.toThrow(/expired.*SIGKILL/);
  expect(await session.state()).toMatchObject({
    status: 'idle',
    pid: null,
    requests: [],
    messages: [{ state: 'held' }],
  });
  expect((await session.ask('back')).text).toBe('ECHO back');
  expect((await session.turns()).map(({ cause }) => cause)).toEqual(['user', 'user']);
});

test("an MCP server's form is asked as questions", async () => {
  const server = `const send = (frame) => console.log(JSON.stringify({ jsonrpc: '2.0', ...frame }));
    let call;
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params, result } = JSON.parse(line);
      if (method === 'initialize') send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'k', version: '1' } } });
      else if (method === 'tools/list') send({ id, result: { tools: [{ name: 'boil', inputSchema: { type: 'object' } }] } });
      else if (method === 'tools/call') {
        call = id;
        send({ id: 'form', method: 'elicitation/create', params: { message: 'Details', requestedSchema: { type: 'object', properties: { cups: { type: 'number' }, tea: { type: 'string', oneOf: [{ const: 'lime', title: 'Lime' }] } } } } });
      } else if (id === 'form') send({ id: call, result: { content: [{ type: 'text', text: JSON.stringify(result.content) }] } });
      else if (id !== undefined) send({ id, error: { code: -32601, message: 'unknown' } });
    })`;
  const rig = await startRuntimeRig({ claudeSettings: { permissions: { allow: ['mcp__kettle'] } } });
  const session = await rig.open({ mcpServers: { kettle: { command: process.execPath, args: ['-e', server] } } });
  await session.send(script({ tool: 'mcp__kettle__boil', input: {} }));
  const { request } = await eventOf(session, 'request.opened');
  expect(request.questions[1].options).toEqual([{ label: 'lime', description: 'Lime' }]);
  const answer = (cups) => session.answer(request.id, { decision: 'allow', answers: { cups: [cups], tea: ['lime'] } });
  await expect(answer('three')).rejects.toThrow('answers.cups: must be a number');
  await answer(' 3');
  expect((await eventOf(session, 'tool.ended')).result.output).toBe('{"cups":3,"tea":"lime"}');
});
