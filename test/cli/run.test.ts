import { expect, test } from 'vitest';
import { newRepository } from '../repository.ts';
import { bash, blockUntil, eventually, script, shell, startBareRig, startCliRig, write } from './cli.ts';

const onlySession = async (rig) =>
  rig.client.session((await eventually(async () => (await rig.client.sessions())[0])).id);

test("starts a server, streams the reply, and gives the agent the caller's folder and environment", async () => {
  const rig = await startBareRig();
  await rig.begin(['ls'], { FROM_FIRST_SHELL: 'first' }).done;
  const prompt = script(bash('echo "$PWD $MINE [$FROM_FIRST_SHELL]" > seen'), { say: 'All done' });
  const run = await rig.begin(['run', '--trust', prompt], { MINE: 'mine' }).done;
  expect(run).toMatchObject({ code: 0, stdout: 'All done\n' });
  expect(rig.read('seen')).toBe(`${rig.cwd} mine []\n`);
});

test('takes a piped prompt, alone or after words, and refuses an empty one or an untrusted folder', async () => {
  const rig = await startCliRig();
  expect(await rig.holdfast('run', 'hello')).toMatchObject({ code: 1, stderr: expect.stringContaining('--trust') });
  const empty = await rig.inShell(`${rig.commandLine('run', '--trust')} </dev/null`);
  expect(empty).toMatchObject({ code: 1, stderr: expect.stringContaining('Give a prompt') });
  const utf16 = await rig.inShell(`printf '\\377\\376h\\0i\\0' | ${rig.commandLine('run', '--trust')}`);
  expect(utf16).toMatchObject({ code: 1, stderr: expect.stringContaining('UTF-8') });
  expect(await rig.client.sessions()).toEqual([]);

  const piped = (...words) =>
    rig.inShell(`printf '\\357\\273\\277piped é' | ${rig.commandLine('run', '--trust', ...words)}`);
  expect((await piped()).stdout).toBe('ECHO piped é\n');
  expect((await piped('review', 'this')).stdout).toBe('ECHO review this\n\npiped é\n');
});

test('names the work that it waits on, outlasts a restart, and ends after the turn that the work wakes', async () => {
  const rig = await startCliRig();
  const run = rig.begin(['run', '--trust', script(shell(blockUntil('go'), 'the build'), { say: 'Started' })]);
  await run.shows('Waiting on 1 background task: the build');
  await rig.output('restart');
  rig.touch('go');
  expect(await run.done).toMatchObject({ code: 0, stdout: 'Started\nWOKE completed\n' });
});

test('Ctrl-C leaves the work running, and says so', async () => {
  const rig = await startCliRig();
  const run = rig.inTerminal(`exec ${rig.commandLine('run', '--trust', script(shell(blockUntil('go'), 'the build')))}`);
  await run.shows('Waiting on 1 background task');
  run.type('\x03');
  expect(await run.done).toMatchObject({ code: 130, stdout: expect.stringContaining('The work goes on') });
  expect(await rig.client.sessions()).toMatchObject([{ status: 'background', tasks: [{ title: 'the build' }] }]);
});

test('fails at once when `down` ends its work', async () => {
  const rig = await startCliRig();
  const run = rig.begin(['run', '--trust', script(shell(`echo first; ${blockUntil('never')}`, 'talker'))]);
  await run.shows('Waiting on');
  const logs = rig.begin(['logs', '-f', (await onlySession(rig)).id, 'talker']);
  await logs.shows('first');
  await rig.output('down');
  for (const { done } of [run, logs]) {
    expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining('was shut down') });
  }
});

test('fails with a failed turn, and when the agent dies under its work', async () => {
  const rig = await startCliRig();
  const failed = await rig.holdfast(
    'run',
    '--trust',
    '--title',
    'doomed',
    script({ status: 400, error: { message: 'no way' } }),
  );
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('no way') });
  expect((await rig.holdfast('wait', 'doomed')).code).toBe(1);

  const run = rig.begin(['run', script(shell(blockUntil('go')))]);
  await run.shows('Waiting on');
  process.kill((await rig.client.sessions())[0].pid, 'SIGKILL');
  expect(await run.done).toMatchObject({ code: 1, stderr: expect.stringContaining('work was lost') });
});

test('leaves no session behind when its prompt cannot be sent', async () => {
  const rig = await startCliRig({ flags: ['--claude-path', '/nowhere/claude'] });
  const { code, stdout } = await rig.holdfast('run', '--trust', '--json', 'hello');
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { error: { code: 'agent_not_installed', delivery: 'not_sent' } },
  ]);
  expect(await rig.client.sessions()).toEqual([]);
});

test('does not hang on a message that is held', async () => {
  const rig = await startCliRig();
  const id = (await rig.output('run', '--trust', '--detach', script({ say: 'First', gate: 'never' }))).trim();
  const session = rig.client.session(id);
  await session.until(({ turn }) => turn?.hasText);
  const send = rig.begin(['send', id, 'second']);
  await session.until(({ messages }) => messages.length > 0);
  await rig.output('interrupt', id);
  expect(await send.done).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('It is held') });
});

test('with no terminal, gives the command that answers a request, and goes on once it has run', async () => {
  const rig = await startCliRig();
  const run = rig.begin(['run', '--trust', script(write(rig.path('allowed')), write(rig.path('denied')))]);
  const suggested = (verb) =>
    [...run.stderr.matchAll(new RegExp(`holdfast (${verb} .*)`, 'g'))].map(([, line]) => line.split(' '));
  await rig.output(...(await eventually(() => suggested('approve')[0])));
  await rig.output(...(await eventually(() => suggested('deny')[1])), '--reason', 'not that one');
  expect((await run.done).code).toBe(0);
  expect([rig.exists('allowed'), rig.exists('denied'), rig.modelHeard('not that one')]).toEqual([true, false, true]);
});

test('in a terminal, asks for trust and approvals in place, also after a piped prompt', async () => {
  const rig = await startCliRig();
  const prompt = script(write(rig.path('typed')), write(rig.path('elsewhere')), { say: 'Finished' });
  const run = rig.inTerminal(`echo '${prompt}' | ${rig.commandLine('run')}`);
  await run.shows('Trust this folder?');
  run.type('y\ny\n');
  await run.shows('Allow?');
  // The second "y" came before its question, so it answered nothing.
  const session = await onlySession(rig);
  expect((await session.state()).requests).toHaveLength(1);
  run.type('yes\n');
  await run.shows(/Allow\?.*Allow\?/s);
  await session.answer((await session.state()).requests[0].id, { decision: 'deny' });
  expect(await run.done).toMatchObject({ code: 0, stdout: expect.stringMatching(/no longer waits.*Finished/s) });
  expect([rig.exists('typed'), rig.exists('elsewhere')]).toEqual([true, false]);
});

test('--worktree works beside the checkout, and rm discards its changes only by force', async () => {
  const rig = await startCliRig();
  newRepository({ 'a.txt': 'one\n' }, rig.cwd);
  await rig.output('run', '--trust', '--worktree', '--title', 'edit', script(bash('echo two >> a.txt')));
  expect(rig.read('a.txt')).toBe('one\n');
  expect(await rig.output('changes', 'edit')).toMatch(/modified +\+1 -0 +a\.txt/);
  expect(await rig.output('changes', 'edit', 'a.txt')).toContain(' one\n+two\n');
  expect((await rig.holdfast('rm', '--worktree', 'edit')).code).toBe(1);
  await rig.output('rm', '--worktree', '--force', 'edit');
  expect(await rig.client.sessions()).toEqual([]);
});

test('--agent picks the agent, and --json streams events', async () => {
  const rig = await startCliRig();
  const lines = await rig.output('run', '--trust', '--agent', 'codex', '--json', script({ say: 'From Codex' }));
  const events = lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events.flatMap(({ type, text }) => (type === 'text.delta' ? text : [])).join('')).toBe('From Codex');
  expect(await rig.client.sessions()).toMatchObject([{ agent: 'codex', status: 'idle' }]);
});

test('rubs out no line of a terminal that also shows the reply through a pipe', async () => {
  const rig = await startCliRig();
  const { stdout } = await rig.inTerminal(`${rig.commandLine('run', '--trust', 'hello')} | cat`).done;
  expect(stdout).toContain('ECHO hello');
  expect(stdout).not.toContain('\x1b[K');
});

test('says how to give a prompt that starts with a dash', async () => {
  const rig = await startCliRig();
  expect(await rig.holdfast('run', '- one')).toMatchObject({ code: 1, stderr: expect.stringContaining('Put --') });
  expect(await rig.output('run', '--trust', '--', '- one')).toBe('ECHO - one\n');
});

test('send prints its own reply, and not those of the messages before it', async () => {
  const rig = await startCliRig();
  const session = await rig.open();
  await session.send(script({ say: 'First', gate: 'end' }));
  await session.send('second');
  const sends = [rig.begin(['send', session.id, 'mine']), rig.begin(['send', '--json', session.id, 'mine too'])];
  await session.until(({ messages }) => messages.filter(({ state }) => state === 'queued').length === 3);
  rig.model.open('end');
  const [words, json] = await Promise.all(sends.map(({ done }) => done));
  expect(words).toMatchObject({ code: 0, stdout: 'ECHO mine\n' });
  expect(json.stdout.match(/turn\.\w+|message\.taken/g)).toEqual(['turn.started', 'message.taken', 'turn.ended']);
});

test('a note in the middle of a reply puts nothing into its text', async () => {
  const rig = await startCliRig();
  const session = await rig.open();
  await session.ask(script(shell(blockUntil('never'), 'watcher')));
  const send = rig.begin(['send', session.id, script({ say: 'One', gate: 'on', ...bash('true') })]);
  await send.shows('One');
  await rig.output('stop', session.id, 'watcher');
  await send.shows('Stopped by you');
  rig.model.open('on');
  expect((await send.done).stdout).toMatch(/^One\n\n.+\n$/);
});
