import { expect, test } from 'vitest';
import { newRepository } from '../repository.ts';
import { openTerminal, startTerminalRig } from '../terminal.ts';
import { bash, blockUntil, script, shell, startCliRig } from './cli.ts';

const failure = (text) => ({ code: 1, stderr: expect.stringContaining(text) });

async function working(rig, title, ...replies) {
  const session = await rig.open();
  await rig.api.updateSession({ sessionId: session.id, title });
  await session.ask(script(...replies));
  return session;
}

test('finds a session by the start of its id or by its title, and never guesses', async () => {
  const rig = await startCliRig();
  const [one, two] = [await working(rig, 'Fix the login'), await working(rig, 'Fix the logo')];
  expect((await rig.json('set', one.id.slice(0, 6))).id).toBe(one.id);
  expect((await rig.json('set', 'LOGO')).id).toBe(two.id);
  expect(await rig.holdfast('set', 'fix the')).toMatchObject(failure(two.id));
  expect(await rig.holdfast('rm', 'logo')).toMatchObject(failure('whole title'));
  expect(await rig.holdfast('rm', '')).toMatchObject(failure('There is no session'));
  await rig.output('rm', 'fix the logo');
  expect(await rig.output('ls')).toMatch(new RegExp(`^ID .*\n${one.id.slice(0, 8)} +idle +claude .* Fix the login\n$`));
});

test('lists tasks, follows their output, and stops one or all', async () => {
  const rig = await startCliRig();
  const talker = shell(`echo first; ${blockUntil('go')}; echo second`, 'talker');
  const session = await working(
    rig,
    'work',
    talker,
    shell(blockUntil('never'), 'watcher'),
    shell(blockUntil('never'), 'server'),
  );
  expect(await rig.output('tasks')).toMatch(/shell +running \d+s +talker.*\n.*watcher.*\n.*server/);
  expect(await rig.output('send', 'work', 'hello')).toBe('ECHO hello\n');
  expect((await rig.holdfast('wait', 'work', '--timeout', '0.1')).code).toBe(124);

  const logs = rig.begin(['logs', '-f', 'work', 'talker']);
  await logs.shows('first');
  rig.touch('go');
  expect(await logs.done).toMatchObject({ code: 0, stdout: expect.stringMatching(/^first\nsecond\n/) });

  await rig.output('stop', 'work', 'watcher');
  await session.until(({ tasks, status }) => tasks.length === 1 && status === 'background');
  expect(await rig.output('tasks', 'work', '--all')).toMatch(/Stopped by you +watcher/);
  const [attach, wait] = [rig.begin(['attach', 'work']), rig.begin(['wait', 'work'])];
  await Promise.all([attach.shows('Waiting on 1 background task: server'), wait.shows('Waiting on')]);
  await rig.output('stop', 'work');
  expect(await attach.done).toMatchObject({ code: 0, stdout: expect.stringContaining('ECHO hello\nWOKE completed\n') });
  expect(await wait.done).toMatchObject({ code: 0, stdout: '' });
});

test('set switches in place, returns to a default, and keeps the other variables', async () => {
  const rig = await startCliRig();
  const session = await rig.open({ env: { A: 'one', B: 'two' } });
  const { pid } = await session.until((state) => state.pid);
  expect(await rig.json('set', session.id, '--model', 'haiku')).toMatchObject({ pid, settings: { model: 'haiku' } });
  const { settings } = await rig.json('set', session.id, '--reset', 'model', '--env', 'C=x=y', '--reset', 'env.B');
  expect(settings).toEqual({ cwd: rig.cwd, env: { A: '[hidden]', C: '[hidden]' } });
  await session.ask(script(bash('echo "$A,$B,$C" > seen')));
  expect(rig.read('seen')).toBe('one,,x=y\n');
  expect(await rig.holdfast('set', session.id, '--reset', 'colour')).toMatchObject(failure('permission-mode'));
});

test('set offers three choices for a change that would end work', async () => {
  const rig = await startCliRig();
  const session = await working(rig, 'work', shell(blockUntil('never'), 'watcher'));
  const refused = await rig.holdfast('set', 'work', '--env', 'A=1');
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/watcher.*--if-work-runs.*defer.*stop/s) });
  expect(await rig.holdfast('send', 'work', '--env', 'A=1', 'hello')).toMatchObject(failure('`holdfast set '));

  const asked = rig.inTerminal(rig.commandLine('set', 'work', '--env', 'A=1'));
  await asked.shows('Which?');
  asked.type('d\n');
  expect(await asked.done).toMatchObject({ code: 0, stdout: expect.stringContaining('Pending until the work ends') });
  const both = await rig.json('set', 'work', '--env', 'B=2', '--if-work-runs', 'defer');
  expect(Object.keys(both.pendingSettings.env)).toEqual(['A', 'B']);
  expect(await rig.json('set', 'work', '--cancel-pending')).toMatchObject({ pendingSettings: null, tasks: [{}] });

  await rig.output('set', 'work', '--env', 'A=1', '--if-work-runs', 'stop');
  expect(await session.state()).toMatchObject({ tasks: [], settings: { env: { A: '[hidden]' } } });
});

test('approve answers questions by number or in words, and deny refuses a plan', async () => {
  const rig = await startCliRig();
  const options = ['Green', 'Black'].map((label) => ({ label, description: label }));
  const questions = ['Which tea?', 'Which cup?'].map((question) => ({
    question,
    header: 'Tea',
    options,
    multiSelect: false,
  }));
  const session = await rig.open({ permissionMode: 'plan' });
  await session.send(script({ tool: 'AskUserQuestion', input: { questions } }, { tool: 'ExitPlanMode', input: {} }));
  await session.until(({ requests }) => requests[0]);
  expect(await rig.holdfast('approve', session.id)).toMatchObject(failure('2. Black'));
  await rig.output('approve', session.id, '--answer', '2', '--answer', 'The big one');
  await session.until(({ requests }) => requests[0]?.kind === 'plan');
  expect(JSON.stringify(rig.lastRequest())).toMatch(/Which tea\?\W+Black.*Which cup\?\W+The big one/);
  expect(await rig.output('deny', session.id)).toBe('Denied a plan\n');
  expect((await session.idle()).inForce.permissionMode).toBe('plan');
});

test('searches, exports, forks, and hands over to a terminal', async () => {
  const rig = await startCliRig();
  const session = await working(rig, 'talk', { say: 'A zebra crossed' });
  await session.ask('later');
  expect(await rig.output('search', 'zebra')).toMatch(/talk +agent +A zebra crossed/);
  expect(await rig.output('export', 'talk')).toMatch(/^# talk.*A zebra crossed/s);
  await rig.output('export', 'talk', '-o', 'talk.json');
  expect(JSON.stringify(JSON.parse(rig.read('talk.json')))).toContain('ECHO later');
  const fork = rig.client.session((await rig.output('fork', 'talk', '--back', '1')).trim());
  expect(await fork.turns()).toMatchObject([{ text: 'A zebra crossed' }]);
  expect(await rig.output('terminal', session.id)).toContain(`--resume ${(await session.state()).conversation}`);
});

test('imports a conversation from a terminal', async () => {
  const rig = await startTerminalRig(startCliRig);
  const terminal = await openTerminal(rig, 'claude giraffe');
  await terminal.stored('ECHO giraffe');
  await terminal.close();
  expect(await rig.output('import')).toContain(terminal.conversation);
  const id = (await rig.output('import', terminal.conversation.slice(0, 8), '--trust')).trim();
  expect(await rig.output('logs', id)).toBe('ECHO giraffe\n');
});

test("doctor shows each agent's install, login, models and capabilities", async () => {
  const rig = await startCliRig();
  const shown = await rig.output('doctor');
  expect(shown).toMatch(/Claude Code .*: ready\n +Login +API key.*\n +Models .*haiku.*\n(.*\n)* +Can +steer/);
  expect(shown).toMatch(/Gemini CLI .*: not installed\n +Problem /);
});

test('no escape from a model, a tool or a title reaches the terminal', async () => {
  const rig = await startCliRig();
  const nasty = 'a\x1b]0;title\x07\x1b[2J\x9b1m\x08\u202eb';
  const task = shell(String.raw`printf 'out\033[2J\033]52;c;eA==\007put\n'`, `task ${nasty}`);
  const outputs = [await rig.holdfast('run', '--trust', '--title', nasty, script({ say: `zebra ${nasty}`, ...task }))];
  const [{ id, endedTasks }] = await rig.client.sessions();
  const commands = [
    ['ls'],
    ['tasks', '-a'],
    ['attach', id],
    ['export', id],
    ['search', 'zebra'],
    ['logs', id, endedTasks[0].id],
  ];
  for (const args of commands) outputs.push(await rig.holdfast(...args), await rig.holdfast(...args, '--json'));
  for (const { code, stdout, stderr } of outputs) {
    expect([code, stdout.length > 0]).toEqual([0, true]);
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
  expect((await rig.json('ls')).sessions[0].title).toBe(nasty);
});

test('colours a terminal unless NO_COLOR is set, and is quiet on a closed pipe', async () => {
  const rig = await startCliRig();
  await rig.open();
  expect((await rig.inTerminal(rig.commandLine('ls')).done).stdout).toContain('\x1b[');
  expect((await rig.inTerminal(rig.commandLine('ls'), { NO_COLOR: '1' }).done).stdout).not.toContain('\x1b');
  const closed = rig.begin(['ls']);
  closed.child.stdout.destroy();
  expect(await closed.done).toMatchObject({ code: 0, stderr: '' });
});

test('an agent cannot approve, trust or loosen anything, and is shown no token', async () => {
  const rig = await startCliRig();
  const session = await rig.open();
  await session.send(script({ tool: 'Write', input: { file_path: rig.path('file'), content: '' } }));
  const before = await session.until(({ requests }) => requests[0]);
  const asAgent = (...args) => rig.begin(args, { HOLDFAST_AGENT: 'owner:session:run' }).done;
  const loosening = [
    ['--permission-mode', 'acceptEdits'],
    ['--permission-mode', 'unheard-of'],
    ['--reset', 'permission-mode'],
    ['--sandbox', 'off'],
    ['--extra-arg=--verbose'],
    ['--env', 'A=1'],
    ['--mcp-server', 'a={}'],
    ['--spending-limit', '100'],
    ['--reset', 'spending-limit'],
    ['--cwd', rig.home, '--trust'],
  ];
  const refused = [
    ...loosening.map((flags) => ['set', session.id, ...flags]),
    ['approve', session.id],
    ['bridge'],
    ['run', '--trust', 'hello'],
    ['run', '--permission-mode', 'bypassPermissions', 'hello'],
    ['send', session.id, '--permission-mode', 'bypassPermissions', 'hello'],
    ['serve', '--allow-origin', 'https://holdfast.example'],
  ];
  for (const args of refused) expect(await asAgent(...args), args.join(' ')).toMatchObject(failure('An agent may not'));
  expect(await rig.client.sessions()).toMatchObject([
    { settings: before.settings, requests: before.requests, messages: [] },
  ]);
  expect((await asAgent()).stdout).toBe(`Holdfast is at ${rig.url}/\n`);
  expect((await asAgent('set', session.id, '--permission-mode', 'plan')).code).toBe(0);
}, 120_000);

test('with --json, a verb prints one value, whether it does several things, is misused or times out', async () => {
  const rig = await startCliRig();
  newRepository({ 'a.txt': 'one\n', 'b.txt': 'one\n' }, rig.cwd);
  const busy = await working(rig, 'busy', bash('echo two | tee -a a.txt b.txt'), shell(blockUntil('never')));
  const other = await rig.open();
  const failing = async (...args) => {
    const { code, stdout } = await rig.holdfast(...args, '--json');
    return [code, JSON.parse(stdout).error.code];
  };
  expect(await failing('ls', '--bogus')).toEqual([1, 'invalid_request']);
  expect(await failing('wait', 'busy', '--timeout', '0')).toEqual([124, 'agent_timeout']);
  expect((await rig.json('changes', 'busy', '--diff')).diffs).toMatchObject([{ path: 'a.txt' }, { path: 'b.txt' }]);
  expect(await rig.json('rm', busy.id, other.id)).toEqual({ deleted: [busy.id, other.id] });
});

test('a long title does not push a table past the edge of a terminal', async () => {
  const rig = await startCliRig();
  await working(rig, 'work', shell(blockUntil('never'), 'long '.repeat(30)));
  const { stdout } = await rig.inTerminal(`stty cols 100; ${rig.commandLine('tasks')}`, { NO_COLOR: '1' }).done;
  expect(stdout).toMatch(/^.{1,100}\r\n.{1,100}\r\n$/);
});
