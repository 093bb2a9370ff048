import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { newRepository } from './repository.ts';
import { bash, blockUntil, script, shell, startRuntimeRig, startServerRig } from './rig.ts';

const COMMIT = 'git add -A && git -c user.name=A -c user.email=a@example.com commit -qm "From the agent"';

test('shows what the agent changed and committed, after a restart too, and follows it to another folder', async () => {
  const rig = await startServerRig();
  newRepository({ old: 'one\n' }, rig.cwd);
  const session = await rig.open();
  const sessionId = session.id;
  await session.ask(script(bash(`echo two > old && ${COMMIT} && echo new > 'new file'`)));
  await rig.kill();
  await rig.start();
  const changed = async () => (await rig.api.getChanges({ sessionId })).files.map(({ path }) => path);
  expect(await changed()).toEqual(['new file', 'old']);
  expect((await rig.api.getDiff({ sessionId, path: 'old' })).patch).toContain('-one\n+two\n');
  expect(await rig.api.findFiles({ sessionId, q: 'nwf' })).toEqual({ paths: ['new file'] });

  const other = newRepository({ first: '' }).root;
  await rig.api.trustFolder({ path: other });
  await session.ask(script(bash(`touch second && ${COMMIT}`)), { settings: { cwd: other } });
  expect(await changed()).toEqual(['second']);
});

test('works in a worktree, and removes it only when nothing would be lost or stopped', async () => {
  const rig = await startRuntimeRig();
  const main = newRepository({ old: '' }, rig.cwd);
  const session = await rig.runtime.open({ agent: 'claude', trust: true, worktree: true, settings: { cwd: rig.cwd } });
  const sessionId = session.id;
  const { worktree } = await session.state();
  const turn = await session.ask(`remember this ${script(bash(`touch made && ${COMMIT}`))}`);
  expect([existsSync(join(worktree.path, 'made')), rig.exists('made')]).toEqual([true, false]);
  expect(await rig.api.getChanges({ sessionId })).toMatchObject({
    base: worktree.base,
    branch: worktree.branch,
    files: [{ path: 'made' }],
  });
  await expect(rig.api.removeWorktree({ sessionId })).rejects.toMatchObject({
    code: 'would_lose_work',
    message: expect.stringContaining('From the agent'),
  });

  const fork = rig.runtime.session((await rig.api.forkSession({ sessionId, turnId: turn.id })).id);
  await fork.ask(script(shell(blockUntil('never'), 'a dev server')));
  await expect(rig.api.removeWorktree({ sessionId, force: true })).rejects.toMatchObject({
    code: 'conflict',
    tasks: [{ title: 'a dev server' }],
  });
  await fork.stop();
  await fork.idle();

  main.git('merge', worktree.branch);
  const home = { worktree: null, settings: { cwd: rig.cwd } };
  expect(await rig.api.removeWorktree({ sessionId })).toMatchObject(home);
  expect(await fork.state()).toMatchObject(home);
  expect(existsSync(worktree.path)).toBe(false);
  await session.ask(script(bash('touch after')));
  expect(rig.exists('after')).toBe(true);
  expect(JSON.stringify(rig.lastRequest())).toContain('remember this');
});

test('makes no worktree for a session that is refused', async () => {
  const rig = await startRuntimeRig();
  const { git } = newRepository({ old: '' }, rig.cwd);
  const open = (more) => rig.runtime.open({ agent: 'claude', worktree: true, settings: { cwd: rig.cwd }, ...more });
  await expect(open()).rejects.toMatchObject({ code: 'folder_not_trusted' });
  await expect(open({ trust: true, settings: { cwd: rig.cwd, effort: 'bogus' } })).rejects.toThrow('effort');
  expect(git('branch')).toBe('* main');
});

test('searches what was said and run, until the session is deleted', async () => {
  const rig = await startServerRig();
  const session = await rig.open();
  await session.ask(`修复登录 ${script({ say: 'Looking at café', ...bash('echo needle_in(); true') })}`);
  const roles = async (q) => (await rig.api.search({ q })).results.map(({ sessionId, role }) => [sessionId, role]);
  expect(await roles('登录')).toEqual([[session.id, 'user']]);
  expect(await roles('CAFE look')).toEqual([[session.id, 'agent']]);
  expect(await roles('needle_in("')).toEqual([[session.id, 'tool']]);
  expect(await roles('')).toEqual([]);
  await session.delete();
  expect(await roles('登录')).toEqual([]);
});

test('exports Markdown and JSON, with no secret in either', async () => {
  const rig = await startRuntimeRig({ env: { DEPLOY_TOKEN: 'inherited_token_1' } });
  const session = await rig.open({ env: { DATABASE: 'pass_"word"*1', STAGE: 'production' } });
  const printing = bash('echo $DATABASE $DEPLOY_TOKEN $STAGE', { description: 'Print <b>pass_"word"*1</b>' });
  await session.ask(
    `Déploy/ it!\n${script({ say: 'Unclosed:\n```js\nlet a', ...printing }, { say: 'All **done**.' })}`,
  );

  const markdown = await rig.api.exportSession({ sessionId: session.id });
  expect(markdown.fileName).toBe('déploy-it.md');
  const html = marked.parse(markdown.text);
  expect(html).toContain('<h1>Déploy/ it!</h1>');
  expect(html).toContain('<strong>Bash:</strong> Print &lt;b&gt;[hidden]&lt;/b&gt;');
  expect(html).toContain('<code>[hidden] [hidden] production\n</code>');
  expect(html).toContain('<p>All <strong>done</strong>.</p>');

  const { text } = await rig.api.exportSession({ sessionId: session.id, format: 'json' });
  expect(text).not.toMatch(/pass_|inherited_token/);
  const exported = JSON.parse(text);
  expect(exported.session).toMatchObject({ id: session.id, settings: { env: { DATABASE: '[hidden]' } } });
  expect(exported.events.findLast(({ type }) => type === 'text.delta').text).toBe('\n\nAll **done**.');
});
