import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { expect, onTestFinished, vi } from 'vitest';
import { launchChromium } from '../../scripts/chromium.mjs';

// Each of these tests runs a browser beside a server and an agent.
vi.setConfig({ testTimeout: 180_000 });

/** A browser for one test, which fails if any of its tabs throws or breaks the content security policy. */
export async function openBrowser(options: BrowserContextOptions = {}) {
  const browser = await launchChromium();
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(30_000);
  const faults: string[] = [];
  context.on('weberror', (error) => faults.push(String(error.error().stack)));
  context.on('console', (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
  });
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  return context;
}

/** Opens a path of the page, signed in. More tabs come from `page.context().newPage()`. */
export async function openPage(server: { url: string; token: string }, path = '/', options?: BrowserContextOptions) {
  const page = await (await openBrowser(options)).newPage();
  await page.goto(`${new URL(path, server.url)}#token=${server.token}`);
  return page;
}

const axeSource = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** What axe finds wrong with the page as it stands, in light and in dark. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(axeSource);
  const faults: string[] = [];
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<import('axe-core').AxeResults>('axe.run()');
    for (const { id, nodes } of violations) faults.push(...nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`));
  }
  return faults;
}
