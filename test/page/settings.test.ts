import { expect, test } from 'vitest';
import { bash, blockUntil, eventually, script, shell, startServerRig, subscriptionEnvironment } from '../rig.ts';
import { accessibilityFaults, openPage } from './browser.ts';
import {
  button,
  card,
  choose,
  expectFocus,
  expectGone,
  expectText,
  openWorkbench,
  queue,
  send,
  transcript,
} from './workbench.ts';

async function addVariable(page, name, value) {
  await button(page, 'Session settings').click();
  await button(page, 'Add variable').click();
  await expectFocus(page.getByLabel('Variable name').last());
  await page.keyboard.type(name);
  await page.getByLabel('Variable value').last().fill(value);
  await button(page, 'Apply').click();
}

test('pickers switch the running agent, show what is in force, and return to the default', async () => {
  const { rig, session, page } = await openWorkbench();
  const { pid } = await session.state();
  await choose(page, /^Model:/, /^Sonnet/);
  await button(page, 'Model: Sonnet').waitFor();
  await choose(page, /^Effort:/, 'Low');
  await button(page, /^Effort:.*Low/).click();
  await expectText(page.getByRole('menu'), 'Applies from the next turn');
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('Escape');
  await send(page, 'hello');
  await expectText(transcript(page), 'ECHO hello');
  expect(rig.lastRequest()).toMatchObject({
    model: expect.stringContaining('sonnet'),
    output_config: { effort: 'low' },
  });

  await choose(page, /^Model:/, 'Back to the default');
  await expectGone(button(page, 'Model: Sonnet'));
  const state = await session.state();
  expect([state.pid, state.settings.model]).toEqual([pid, undefined]);

  await button(page, /^Usage/).click();
  await expectText(page.getByRole('dialog', { name: 'Usage' }), 'Context');
});

test('a change that would end work can be left, deferred and cancelled, or forced; secrets are kept', async () => {
  const { rig, session, page } = await openWorkbench({ settings: { env: { SECRET: 'kept-value' } } });
  await send(page, script(shell(blockUntil('never'), 'dev server')));
  await expectText(transcript(page), 'DONE');
  const { pid } = await session.state();
  const question = page.getByRole('dialog', { name: 'This change restarts the agent' });

  await addVariable(page, 'ADDED', 'new-value');
  await expectText(question, 'dev server');
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('Escape');
  await expectGone(question);
  await button(page, 'Apply').click();
  await button(question, 'Apply when work ends').click();
  await expectText(page.getByRole('status'), 'Environment will change when the work ends');
  await button(page, 'Cancel change').click();
  await expectGone(button(page, 'Cancel change'));
  expect(await session.state()).toMatchObject({ pid, pendingSettings: null, tasks: [{ title: 'dev server' }] });

  await addVariable(page, 'ADDED', 'new-value');
  await button(question, 'Stop work and apply').click();
  await expectGone(page.getByRole('dialog'));
  await expectGone(card(page));
  await send(page, script(bash('echo $SECRET $ADDED > seen.tmp; mv seen.tmp seen')));
  await eventually(() => rig.exists('seen'));
  expect(rig.read('seen')).toBe('kept-value new-value\n');
});

test('another agent gets the controls that it declares', async () => {
  const rig = await startServerRig();
  const session = await rig.open({}, 'codex');
  const page = await openPage(rig, `/sessions/${session.id}`);
  await send(page, 'hello');
  await expectText(transcript(page), 'ECHO hello');
  const { sandboxes } = await rig.api.getOffer({ sessionId: session.id });
  await button(page, /^Model:/).click();
  await expectText(page.getByRole('menu'), 'Applies from the next turn');
  await page.keyboard.press('Escape');

  await button(page, 'Session settings').click();
  await page.getByLabel('Sandbox').selectOption(sandboxes[0].id);
  expect(await page.getByLabel('Ultracode').count()).toBe(0);
  await button(page, 'Apply').click();
  await expectGone(page.getByRole('dialog'));
  expect((await session.state()).settings.sandbox).toBe(sandboxes[0].id);
});

test('a reached usage limit offers to continue when it resets', async () => {
  const resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 3600_000;
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': String(resetsAt / 1000),
  };
  const respond = () => ({ status: 429, error: { type: 'rate_limit_error' }, headers });
  const { rig, page } = await openWorkbench({ respond });
  const session = await rig.open({ env: subscriptionEnvironment(rig) });
  await session.ask('hello');
  await page.goto(`${rig.url}/sessions/${session.id}`);
  await expectText(transcript(page), 'The limit resets at');
  await button(page, 'Continue then').click();
  await expectText(queue(page), 'Sends');
  expect((await session.state()).messages).toMatchObject([{ preview: 'Continue.', sendAt: resetsAt }]);
  await button(page, 'Will continue then').waitFor();
});

test('asking twice for a dialog that is slow to come opens one', async () => {
  const { page } = await openWorkbench();
  const routes = [];
  await page.route('**/offer', (route) => routes.push(route));
  await page.keyboard.press('ControlOrMeta+,');
  await page.keyboard.press('ControlOrMeta+,');
  await eventually(() => routes.length >= 2);
  for (const route of routes) await route.fulfill({ response: await route.fetch() });
  await page.getByLabel('System prompt').last().fill('Be brief.');
  expect(await page.locator('[role=dialog]').count()).toBe(1);
});
