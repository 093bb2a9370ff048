import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installMockSsh, mockSession, startMockHost } from '../mock-host.ts';
import { eventually, startServerRig } from '../rig.ts';
import { accessibilityFaults, openPage } from './browser.ts';
import { button, card, expectGone, expectText, sidebar } from './workbench.ts';

test('a machine is added, its work is stoppable and shown as offline when cut off, and it is removed', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'holdfast-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  installMockSsh(folder);
  const tasks = [{ id: 't', kind: 'shell', title: 'trainer', startedAt: Date.now(), ports: [6006] }];
  const host = await startMockHost(folder, 'box', [
    mockSession('far', { title: 'Train it', status: 'background', tasks }),
  ]);
  onTestFinished(host.close);
  const refuse = (response) => {
    response.statusCode = 404;
    return { error: { code: 'not_found', message: 'Not in this mock' } };
  };
  Object.assign(host.routes, {
    'GET /sessions/far/offer': refuse,
    'GET /sessions/far/log': () => ({ events: [], next: null }),
    'POST /sessions/far/tasks/t/stop': () => ({}),
  });
  const page = await openPage(await startServerRig({ env: { PATH: folder } }), '/work');

  await button(page, 'Machines').click();
  await page.getByLabel('Name').fill('gpu');
  await page.getByLabel('SSH destination').fill('ssh box');
  await button(page, 'Add machine').click();
  await expectText(page.getByRole('dialog'), 'Online');
  await page.keyboard.press('Escape');

  await sidebar(page)
    .getByRole('link', { name: /Train it/ })
    .click();
  await expectText(card(page), 'gpu:6006');
  expect(await card(page).getByRole('link').count()).toBe(0);
  await button(card(page), 'Stop trainer').click();
  await eventually(() => host.requests.some(({ route }) => route.endsWith('/stop')));

  host.accepts = false;
  host.cut();
  await sidebar(page).getByRole('img', { name: 'Offline' }).waitFor();
  await expectText(card(page), 'last seen running');
  expect(await accessibilityFaults(page)).toEqual([]);
  host.accepts = true;
  await expectText(card(page), 'running in the background');

  await button(page, 'Machines').click();
  await button(page, 'Remove gpu').click();
  await button(page, 'Remove').click();
  await expectGone(page.getByText('Train it'));
});
