// Gets the tests a browser, on a machine that has none.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { findChromium, UNPACKED_CHROMIUM } from './chromium.mjs';

/** It carries a headless Chromium with its libraries and a font, so it needs neither root nor any host but the registry. */
const PACKAGE = '@sparticuz/chromium@158.0.1';
const INTEGRITY = 'sha512-Dke+49EVhHZTFiaNV65V7+U0WCQMvQp1cDSs14zy5lSPu5hQgkv0Z13L9JOCfTKMGImHEhN9R/BlOugLE+G5Vw==';

const FONTS = `<fontconfig>
  <dir prefix="relative">fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
`;

const LAUNCHER = `#!/bin/sh
here=$(dirname "$0")
LD_LIBRARY_PATH="$here/lib" FONTCONFIG_PATH="$here" exec "$here/chromium" "$@"
`;

function unpackFromRegistry() {
  const cwd = dirname(UNPACKED_CHROMIUM);
  mkdirSync(cwd, { recursive: true });
  const [{ filename, integrity }] = JSON.parse(
    execFileSync('npm', ['pack', PACKAGE, '--json', '--pack-destination', cwd], { cwd }),
  );
  if (integrity !== INTEGRITY) throw new Error(`${PACKAGE} is not the package that was expected.`);
  execFileSync('tar', ['-xzf', filename], { cwd });
  const inflated = (name) => brotliDecompressSync(readFileSync(join(cwd, 'package/bin', `${name}.br`)));
  for (const name of ['al2023', 'fonts', 'swiftshader']) {
    execFileSync('tar', ['-xf', '-'], { cwd, input: inflated(`${name}.tar`) });
  }
  writeFileSync(join(cwd, 'chromium'), inflated('chromium'), { mode: 0o755 });
  writeFileSync(join(cwd, 'fonts.conf'), FONTS);
  for (const name of [filename, 'package']) rmSync(join(cwd, name), { recursive: true });
  // Last, so that it is found only when all is in place.
  writeFileSync(UNPACKED_CHROMIUM, LAUNCHER, { mode: 0o755 });
}

if (!findChromium()) {
  console.error('Getting a Chromium for the tests…');
  if (process.platform === 'linux' && process.arch === 'x64') unpackFromRegistry();
  else execFileSync('npx', ['playwright-core', 'install', 'chromium'], { stdio: 'inherit' });
}
