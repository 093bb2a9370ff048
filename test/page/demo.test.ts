import { expect, test } from 'vitest';
import { startServerRig } from '../rig.ts';
import { accessibilityFaults, openPage } from './browser.ts';
import { button, card, choose, expectGone, expectText, transcript } from './workbench.ts';

test('with no login, the page says how to log in, and the demo runs from start to end', async () => {
  const rig = await startServerRig({ env: { ANTHROPIC_API_KEY: '' } });
  const page = await openPage(rig);
  await page.getByRole('radiogroup', { name: 'Agent' }).getByText('Claude Code').click({ timeout: 90_000 });
  const { login } = (await rig.api.listAgents({})).agents.find(({ id }) => id === 'claude');
  expect(login.state).toBe('logged_out');
  await expectText(page.getByRole('main'), login.detail.replaceAll('`', ''));
  expect(await accessibilityFaults(page)).toEqual([]);

  await button(page, /^Try the demo/).click();
  await expectText(page.getByRole('heading', { level: 1 }), 'Scripted demo');
  await button(card(page), 'Stop Test watcher').waitFor();
  const address = await card(page).getByRole('link').getAttribute('href');
  expect((await fetch(address)).ok).toBe(true);

  const approval = page.getByRole('group', { name: 'Approval' });
  await approval.waitFor({ timeout: 90_000 });
  await expectText(approval, 'item.price * item.quantity');
  expect(await approval.innerText()).not.toContain('replace_all');
  await expectText(transcript(page), 'Woken by');
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(approval, 'Allow once').click();
  await expectText(transcript(page), 'That is the whole script');

  const [{ id: sessionId, pid }] = (await rig.api.listSessions({})).sessions;
  await button(card(page), 'Stop Test watcher').click();
  await expectGone(button(card(page), 'Stop Test watcher'));
  await choose(page, /^Model:/, /^Haiku/);
  await button(page, 'Model: Haiku').waitFor();
  expect(await rig.api.getSession({ sessionId })).toMatchObject({ pid, tasks: [{ title: 'Dev server' }] });
  expect((await fetch(address)).ok).toBe(true);

  await button(card(page), 'Stop all').click();
  await expectGone(card(page));
});
