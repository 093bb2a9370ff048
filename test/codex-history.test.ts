import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { eventually, script, startRuntimeRig } from './rig.ts';

const textsOf = async (session) => (await session.turns()).map(({ text }) => text);
const heard = (rig) => JSON.stringify(rig.lastRequest().input).match(/ECHO \w+/g);

function codexExec(rig, ...args) {
  const run = promisify(execFile)('codex', ['exec', '--skip-git-repo-check', ...args], { cwd: rig.cwd, env: rig.env });
  run.child.stdin.end();
  return run;
}

test('forks a Codex session, and that fork again', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open({}, 'codex');
  const turns = [await session.ask('alpha'), await session.ask('bravo')];
  const { usage } = await session.state();
  const whole = await rig.api.forkSession({ sessionId: session.id, turnId: turns[1].id });
  const { id } = await rig.api.forkSession({ sessionId: whole.id, turnId: turns[1].id, at: 'before' });
  const fork = rig.runtime.session(id);
  await fork.ask('charlie');
  expect(await textsOf(fork)).toEqual(['ECHO alpha', 'ECHO charlie']);
  expect(heard(rig)).toEqual(['ECHO alpha']);
  expect((await fork.idle()).usage.inputTokens).toBe(usage.inputTokens / 2);
  await expect(rig.api.rewindFiles({ sessionId: id, turnId: turns[0].id })).rejects.toMatchObject({
    code: 'unsupported',
  });
});

test('imports a Codex conversation, hands it back, and takes it up again', async () => {
  const rig = await startRuntimeRig();
  await codexExec(rig, 'alpha');
  const { conversations } = await rig.api.listConversations({});
  expect(conversations).toMatchObject([{ agent: 'codex', title: 'alpha', cwd: rig.cwd }]);
  const conversationId = conversations[0].id;
  const { id } = await rig.api.importConversation({ agent: 'codex', conversationId, trust: true });
  const session = rig.runtime.session(id);
  await session.ask('bravo');

  expect(await rig.api.getTerminalCommand({ sessionId: id })).toEqual({
    command: `cd ${rig.cwd} && codex resume ${conversationId}`,
  });
  await codexExec(rig, 'resume', conversationId, 'charlie');
  await session.ask('delta');
  expect(await textsOf(session)).toEqual(['ECHO alpha', 'ECHO bravo', 'ECHO charlie', 'ECHO delta']);
  expect(heard(rig)).toEqual(['ECHO alpha', 'ECHO bravo', 'ECHO charlie']);
  expect(rig.errors).toEqual([]);
});

test('sends nothing while a terminal has the Codex conversation', async () => {
  const rig = await startRuntimeRig();
  const session = await rig.open({}, 'codex');
  await session.ask('alpha');
  await rig.api.getTerminalCommand({ sessionId: session.id });
  const { conversation } = await session.state();
  const terminal = codexExec(rig, 'resume', conversation, script({ say: 'ECHO bravo', gate: 'exit' }));
  await eventually(() => rig.model.requests.length === 2);
  await expect(session.send('too soon')).rejects.toMatchObject({ code: 'conflict', delivery: 'not_sent' });
  rig.model.open('exit');
  await terminal;
  await session.ask('charlie');
  expect(await textsOf(session)).toEqual(['ECHO alpha', 'ECHO bravo', 'ECHO charlie']);
});
