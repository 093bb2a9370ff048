import type { Locator, Page, Route } from 'playwright-core';
import { expect } from 'vitest';
import { logOf, startServerRig } from '../rig.ts';
import { openPage } from './browser.ts';

/** A server, a session of the real Claude Code, and a page that shows it. */
export async function openWorkbench({ settings = {}, browser = undefined, ...options } = {}) {
  const rig = await startServerRig(options);
  const session = await rig.open(settings);
  const page = await openPage(rig, `/sessions/${session.id}`, browser);
  await button(page, /^Model:/).waitFor();
  return { rig, session, page };
}

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('button', { name, exact: true });
export const composer = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true });
export const card = (page: Page) => page.getByRole('region', { name: 'Background tasks' });
export const queue = (page: Page) => page.getByRole('region', { name: 'Queued messages' });
export const transcript = (page: Page) => page.getByRole('region', { name: 'Transcript' });
export const sidebar = (page: Page) => page.getByRole('navigation', { name: 'Sessions' });

export async function send(page: Page, text: string, keys = 'Enter') {
  await composer(page).fill(text);
  await composer(page).press(keys);
}

export async function choose(page: Page, menu: string | RegExp, item: string | RegExp) {
  await button(page, menu).click();
  await page
    .getByRole('menuitem', { name: item })
    .or(page.getByRole('menuitemradio', { name: item }))
    .click();
}

export const expectText = (part: Locator, text: string) =>
  expect.poll(async () => (await part.allInnerTexts()).join('\n'), { timeout: 45_000 }).toContain(text);

export const expectGone = (part: Locator) => expect.poll(() => part.count(), { timeout: 45_000 }).toBe(0);

export const expectFocus = (part: Locator) =>
  expect.poll(() => part.evaluate((element) => element === document.activeElement)).toBe(true);

export const takenTexts = async (session) =>
  (await logOf(session)).flatMap((event) => (event.type === 'message.taken' ? event.text : []));

/** `held` gives the page's next such request, which waits until the test lets it go on. */
export async function holdNext(page: Page, url: string) {
  let take: (route: Route) => void;
  const held = new Promise<Route>((resolve) => (take = resolve));
  await page.route(url, (route) => take(route), { times: 1 });
  return { held };
}

export const PHONE = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true };
