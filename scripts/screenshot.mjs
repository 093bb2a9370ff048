// Makes docs/demo.png from the scripted demo, on a throwaway server. Needs a build.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { createClient } from '../dist/client.js';
import { launchChromium } from './chromium.mjs';

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

async function addressOf(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const [, url, token] = /(http:\/\/[\d.:]+)\/#token=(\S+)/.exec(line) ?? [];
    if (url) return { url, token };
  }
  throw new Error('The server ended before it gave its address.');
}

async function capture(address) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 980 }, deviceScaleFactor: 1.5 });
    page.setDefaultTimeout(90_000);
    await page.goto(address);
    await page.getByRole('button', { name: 'Allow once' }).click();
    await page.getByText('even if you restart Holdfast').waitFor();
    await page.getByRole('button', { name: 'Stop reply' }).waitFor({ state: 'hidden' });
    await page.locator('.code span[style]').first().waitFor();
    await page.mouse.move(0, 0);
    await page.screenshot({ path: inRepository('docs/demo.png') });
  } finally {
    await browser.close();
  }
}

const home = mkdtempSync(join(tmpdir(), 'holdfast-screenshot-'));
const args = [inRepository('dist/holdfast.cjs'), 'serve', '--port', '0', '--data-dir', join(home, 'data')];
const env = { HOME: home, TMPDIR: home, PATH: process.env.PATH };
const server = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
const exited = once(server, 'exit');
const { url, token } = await addressOf(server);
const { api } = createClient({ url, token });
try {
  const { id } = await api.createDemo({});
  await capture(`${url}/sessions/${id}#token=${token}`);
} finally {
  await api.shutDown({ agents: 'end' });
  await exited;
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
