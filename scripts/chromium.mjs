import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

export const UNPACKED_CHROMIUM = join(import.meta.dirname, '../node_modules/.cache/chromium/launch');

/** The browser that CHROMIUM names, else one on PATH, else one that Playwright or `npm test` has installed. */
export function findChromium() {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.CHROMIUM || [...onPath, chromium.executablePath(), UNPACKED_CHROMIUM].find(existsSync);
}

export function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('No Chromium was found. Put one on PATH, or set CHROMIUM to its path.');
  return chromium.launch({
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  });
}
