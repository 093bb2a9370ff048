import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { BIN, startServerRig } from '../rig.ts';
import { accessibilityFaults, openBrowser } from './browser.ts';
import { button, composer, expectText, sidebar } from './workbench.ts';

test('a page with no token or a wrong one says how to get in, and takes a pasted link', async () => {
  const rig = await startServerRig();
  const context = await openBrowser();
  const page = await context.newPage();
  await page.goto(`${rig.url}/work`);
  await expectText(page.getByRole('main'), 'Run holdfast');
  // No header can carry the first of these.
  for (const [pasted, problem] of [
    ['“wrong”', 'not a token'],
    ['wrong', 'is wrong'],
  ]) {
    await page.getByLabel('Access token').fill(pasted);
    await button(page, 'Sign in').click();
    await expectText(page.getByRole('alert'), problem);
  }
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByLabel('Access token').fill(` ${rig.url}/#token=${rig.token} `);
  await page.keyboard.press('Enter');
  await sidebar(page).waitFor();
  expect(await context.cookies()).toEqual([]);

  const later = await context.newPage();
  await later.goto(`${rig.url}/work#token=an-old-one`);
  await sidebar(later).waitFor();
  expect(later.url()).toBe(`${rig.url}/work`);

  await button(later, 'Preferences').click();
  await button(later, 'Sign out of this browser').click();
  await page.getByLabel('Access token').waitFor();
});

test('a first link is kept although the page is reloaded before the server has answered', async () => {
  const rig = await startServerRig();
  const page = await (await openBrowser()).newPage();
  await page.route('**/api/**', () => {});
  await page.goto(`${rig.url}/work#token=${rig.token}`);
  await page.waitForURL(`${rig.url}/work`);
  await page.goto('about:blank');
  await page.unroute('**/api/**');
  await page.goto(`${rig.url}/work`);
  await expectText(sidebar(page), 'New session');
});

test('a sign-in code works once, opened or pasted', async () => {
  const rig = await startServerRig();
  const link = `${rig.url}/work#code=${(await rig.api.createSignInCode({})).code}`;
  const page = await (await openBrowser()).newPage();
  await page.goto(link);
  await sidebar(page).waitFor();
  expect(page.url()).toBe(`${rig.url}/work`);

  const stranger = await (await page.context().browser().newContext()).newPage();
  await stranger.goto(link);
  await expectText(stranger.getByRole('alert'), 'was used already');
  await stranger.getByLabel('Access token').fill(`${rig.url}/#code=${(await rig.api.createSignInCode({})).code}`);
  await stranger.keyboard.press('Enter');
  await sidebar(stranger).waitFor();
});

test('opening a session loads at most 250 KB of compressed script, and nothing from elsewhere', async () => {
  const rig = await startServerRig();
  const session = await rig.open();
  const page = await (await openBrowser()).newPage();
  const asked = [];
  page.on('request', (request) => asked.push(new URL(request.url())));
  await page.goto(`${rig.url}/sessions/${session.id}#token=${rig.token}`);
  await composer(page).waitFor();

  const scripts = asked.filter(({ pathname }) => pathname.endsWith('.js'));
  const sizes = scripts.map(({ pathname }) => gzipSync(readFileSync(join(dirname(BIN), 'web', pathname))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(250_000);
  expect(new Set(asked.map(({ origin }) => origin))).toEqual(new Set([rig.url]));
});
