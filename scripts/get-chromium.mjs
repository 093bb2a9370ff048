// Gets the tests a browser, on a machine that has none: Debian's own build on Debian, and Playwright's elsewhere.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findChromium, UNPACKED_CHROMIUM } from './chromium.mjs';

const PACKAGES = ['chromium', 'fonts-liberation'];

const FONTS = `<fontconfig>
  <dir prefix="relative">usr/share/fonts</dir>
  <include ignore_missing="yes">/etc/fonts/fonts.conf</include>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
`;

const LAUNCHER = `#!/bin/sh
here=$(dirname "$0")
for folder in "$here"/usr/lib/*-linux-* "$here"/usr/lib/*-linux-*/pulseaudio "$here"/lib/*-linux-*; do
  libraries=\${libraries:+$libraries:}$folder
done
LD_LIBRARY_PATH=$libraries FONTCONFIG_FILE="$here/fonts.conf" exec "$here/usr/lib/chromium/chromium" "$@"
`;

const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 'ignore', 'inherit'] });

/** Unpacks the packages, and those of their dependencies that the machine lacks. That needs no root, and installs nothing. */
function unpackFromDebian() {
  const root = dirname(UNPACKED_CHROMIUM);
  const [lists, archives] = ['lists', 'archives'].map((name) => join(root, 'apt', name));
  for (const folder of [lists, archives]) mkdirSync(join(folder, 'partial'), { recursive: true });
  const options = [`Dir::State::Lists=${lists}`, `Dir::Cache=${dirname(archives)}`, 'Debug::NoLocking=true'].flatMap(
    (option) => ['-o', option],
  );
  run('apt-get', ...options, 'update');
  run('apt-get', ...options, 'install', '--yes', '--download-only', '--no-install-recommends', ...PACKAGES);
  for (const name of readdirSync(archives))
    if (name.endsWith('.deb')) run('dpkg-deb', '--extract', join(archives, name), root);
  rmSync(dirname(archives), { recursive: true });
  writeFileSync(join(root, 'fonts.conf'), FONTS);
  // Last, so that it is found only when all is in place.
  writeFileSync(UNPACKED_CHROMIUM, LAUNCHER, { mode: 0o755 });
}

if (!findChromium()) {
  console.error('Getting a Chromium for the tests…');
  const isDebian = existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
  if (isDebian) unpackFromDebian();
  else execFileSync('npx', ['playwright-core', 'install', 'chromium'], { stdio: 'inherit' });
}
