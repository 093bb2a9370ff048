import { expect, test } from 'vitest';
import { accessibilityFaults, openPage } from '../page/browser.ts';
import { button, composer, expectFocus, expectGone, expectText, send, transcript } from '../page/workbench.ts';
import { startServerRig } from '../rig.ts';
import { startSshd } from './sshd.ts';

async function start() {
  const { bin, dev } = await startSshd('dev');
  const rig = await startServerRig({ env: { PATH: `${bin}:${process.env.PATH}` } });
  await rig.api.addHost({ name: 'dev', destination: 'dev' });
  const page = await openPage(rig);
  const [machine, folder] = ['Machine', 'Folder'].map((label) => page.getByLabel(label, { exact: true }));
  return { rig, dev, page, machine, folder };
}

test('the page starts a session on the chosen machine, in a folder that is browsed and trusted there', async () => {
  const { rig, dev, page, machine, folder } = await start();
  await folder.fill(rig.cwd);
  await machine.selectOption('dev');
  expect(await folder.inputValue()).toBe('');
  await button(page, 'Browse').click();
  await page.getByRole('option', { name: 'Parent folder' }).click();
  await page.getByRole('option', { name: 'project' }).click();
  await button(page, 'Use this folder').click();
  await page.getByRole('radiogroup', { name: 'Agent' }).getByText('Claude Code').click({ timeout: 90_000 });
  expect([await folder.inputValue(), await accessibilityFaults(page)]).toEqual([dev.cwd, []]);

  await button(page, 'Start session').click();
  await expectText(page.getByRole('dialog'), `${dev.cwd} on dev`);
  await button(page, 'Trust folder').click();
  await composer(page).waitFor();
  await send(page, 'hello');
  await expectText(transcript(page), 'ECHO hello');
  expect([dev.modelHeard('hello'), rig.modelHeard('hello')]).toEqual([true, false]);
  expect((await rig.api.getFolder({ path: dev.cwd })).trusted).toBe(false);

  await page.keyboard.press('ControlOrMeta+Shift+O');
  expect([await machine.inputValue(), await folder.inputValue()]).toEqual(['dev', dev.cwd]);
  await button(page, /^Import/).click();
  await expectFocus(page.getByLabel('Find a conversation'));
});

test('the form recovers when its machine comes back, and can be left when that is removed', async () => {
  const { rig, dev, page, machine } = await start();
  dev.cable.cut();
  await expectText(machine, 'dev (offline)');
  await page.goto(`${rig.url}/?host=dev`);
  await expectText(page.getByRole('alert'), 'dev is offline');
  dev.cable.restore();
  await expectGone(page.getByRole('alert'));
  await button(page, /^Model:/).waitFor({ timeout: 90_000 });

  await rig.api.removeHost({ name: 'dev' });
  await expectText(machine, 'dev (removed)');
  await machine.selectOption('This machine');
  await expectGone(machine);
});
