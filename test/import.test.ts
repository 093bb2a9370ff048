import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, blockUntil, logOf, script, shell } from './rig.ts';
import { openTerminal, startTerminalRig } from './terminal.ts';

/** Says one thing in a terminal, and waits for what Claude Code then stores. */
async function inTerminal(rig, command, prompt, reply = `ECHO ${prompt}`) {
  const terminal = await openTerminal(rig, `${command} '${prompt}'`);
  await terminal.stored(reply);
  return terminal;
}

const heldBy = ({ pid }) => ({ code: 'conflict', message: expect.stringContaining(`pid ${pid}`) });
const textsOf = async (session) => (await session.turns()).map(({ text }) => text);

test('continues a conversation from a terminal, with its history, once the terminal has let go', async () => {
  const rig = await startTerminalRig();
  expect(await rig.api.listConversations({})).toEqual({ conversations: [] });
  const prompt = `alpha\n${script({ think: 'Hmm', say: 'Looking', ...bash('echo out$((1+1))') }, { say: 'Found it' })}`;
  const terminal = await inTerminal(rig, 'claude', prompt, 'Found it');
  const asked = { agent: 'claude', conversationId: terminal.conversation, trust: true };
  await expect(rig.api.importConversation(asked)).rejects.toMatchObject(heldBy(terminal));
  // Killed, it leaves its registration behind.
  await terminal.close('SIGKILL');
  await expect(rig.api.importConversation({ ...asked, trust: false })).rejects.toMatchObject({
    code: 'folder_not_trusted',
  });
  await expect(rig.api.importConversation({ ...asked, conversationId: '../x' })).rejects.toMatchObject({
    code: 'not_found',
  });

  const before = Date.now();
  const [imported, again] = await Promise.all([rig.api.importConversation(asked), rig.api.importConversation(asked)]);
  expect(again.id).toBe(imported.id);
  expect(imported).toMatchObject({ status: 'idle', unread: false, settings: { cwd: rig.cwd }, usage: { costUsd: 0 } });
  const session = rig.runtime.session(imported.id);
  expect((await logOf(session)).filter(({ at }) => at < before)).toMatchObject([
    { type: 'turn.started', cause: 'user' },
    { type: 'message.stored' },
    { type: 'message.taken', text: prompt },
    { type: 'thinking.delta', text: 'Hmm' },
    { type: 'text.delta', text: 'Looking' },
    { type: 'tool.started', tool: { kind: 'command' } },
    { type: 'tool.ended', result: { output: 'out2' } },
    { type: 'text.delta', text: '\n\nFound it' },
    { type: 'turn.ended', status: 'completed' },
  ]);
  await session.ask('bravo');
  expect(JSON.stringify(rig.lastRequest())).toContain('Found it');
  expect(await textsOf(session)).toEqual(['Looking\n\nFound it', 'ECHO bravo']);

  await (await rig.open()).ask('begun in Holdfast');
  expect((await rig.api.listConversations({})).conversations).toMatchObject([
    { agent: 'claude', id: terminal.conversation, cwd: rig.cwd, sessionId: session.id },
  ]);
  expect(rig.errors).toEqual([]);
});

test('shows what came before a compaction, once, and can branch there', async () => {
  const rig = await startTerminalRig();
  const first = await inTerminal(rig, 'claude', 'alpha');
  await first.close();
  const resume = `claude --resume ${first.conversation}`;
  await (await inTerminal(rig, resume, 'bravo')).close();
  await (await inTerminal(rig, resume, '/compact', 'Compacted')).close();
  await (await inTerminal(rig, resume, 'charlie')).close();

  const { id } = await rig.api.importConversation({ agent: 'claude', conversationId: first.conversation, trust: true });
  const session = rig.runtime.session(id);
  const said = (await logOf(session)).filter(({ text }) => text).map(({ kind, text }) => kind ?? text);
  expect(said).toEqual([
    'alpha',
    'ECHO alpha',
    'bravo',
    'ECHO bravo',
    'compaction',
    '/compact',
    'info',
    'charlie',
    'ECHO charlie',
  ]);
  const [turn] = await session.turns();
  await rig.runtime.session((await rig.api.forkSession({ sessionId: id, turnId: turn.id })).id).ask('next');
  expect(JSON.stringify(rig.lastRequest().messages).match(/ECHO \w+/g)).toEqual(['ECHO alpha']);
});

test('hands a session to a terminal, and takes it back with what was said there', async () => {
  const rig = await startTerminalRig();
  const cwd = rig.path("it's $here");
  mkdirSync(cwd);
  const session = await rig.open({ cwd });
  const sessionId = session.id;
  await expect(rig.api.getTerminalCommand({ sessionId })).rejects.toThrow('no conversation yet');
  await session.ask('alpha');

  const { command } = await rig.api.getTerminalCommand({ sessionId });
  await rig.api.prepareSession({ sessionId });
  await session.set({});
  expect((await session.state()).pid).toBeNull();
  const terminal = await inTerminal(rig, command, 'bravo');
  await expect(session.send('too soon')).rejects.toMatchObject({ ...heldBy(terminal), delivery: 'not_sent' });
  await terminal.close();
  await session.ask('charlie');
  expect(await textsOf(session)).toEqual(['ECHO alpha', 'ECHO bravo', 'ECHO charlie']);

  // This time nobody tells Holdfast, whose process still runs.
  const unannounced = await inTerminal(rig, command, 'delta');
  await expect(session.send('too soon')).rejects.toMatchObject(heldBy(unannounced));
  await unannounced.close();
  await session.ask('echo');
  const all = ['alpha', 'bravo', 'charlie', 'delta', 'echo'].map((word) => `ECHO ${word}`);
  expect(await textsOf(session)).toEqual(all);
  expect(JSON.stringify(rig.lastRequest().messages).match(/ECHO \w+/g)).toEqual(all.slice(0, -1));

  await session.ask(script(shell(blockUntil('never'))));
  await expect(rig.api.getTerminalCommand({ sessionId })).rejects.toMatchObject({
    code: 'conflict',
    tasks: [{ kind: 'shell' }],
  });
});

test('learns of a visit from a terminal that nobody announced, with its process running or parked', async () => {
  const rig = await startTerminalRig();
  const sessions = [await rig.open(), await rig.open()];
  for (const [place, { id }] of sessions.entries()) {
    const session = () => rig.runtime.session(id);
    await session().ask(`alpha${place}`);
    if (place === 1) await rig.reopen();
    const { conversation } = await session().state();
    await (await inTerminal(rig, `claude --resume ${conversation}`, `bravo${place}`)).close();
    await session().ask('charlie');
    expect(await textsOf(session())).toEqual([`ECHO alpha${place}`, `ECHO bravo${place}`, 'ECHO charlie']);
    expect(JSON.stringify(rig.lastRequest().messages)).toContain(`ECHO bravo${place}`);
    const { pid } = await session().state();
    await session().ask('delta');
    expect((await session().state()).pid).toBe(pid);
  }
});
