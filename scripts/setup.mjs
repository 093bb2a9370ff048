// Brings a checkout up to date, doing only what is needed: installs, then builds the named parts (by default, all).
// It may run before any install, so it imports nothing but Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

function run(command, args) {
  const { status, error } = spawnSync(command, args, { stdio: ['ignore', 2, 2] });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** npm also runs `prepare` after installing a checkout's own dependencies, which calls for no build. */
function isPlainInstall() {
  const { npm_lifecycle_event, npm_command, npm_config_global, npm_config_local_prefix = '.' } = process.env;
  const isHere = realpathSync(npm_config_local_prefix) === process.cwd() && npm_config_global !== 'true';
  return npm_lifecycle_event === 'prepare' && isHere && ['install', 'ci'].includes(npm_command);
}

function isInstalled() {
  const packagesIn = (lock) => (existsSync(lock) ? JSON.parse(readFileSync(lock, 'utf8')).packages : {});
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Holdfast needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}

if (!isPlainInstall()) {
  if (!isInstalled()) {
    console.error('Installing dependencies…');
    // An outer `npm install --global` or `npm pack --dry-run` hands its options down.
    const here = ['--global=false', '--dry-run=false', '--prefix', process.cwd()];
    run('npm', ['install', ...here, '--include=dev', '--no-save', '--no-audit', '--no-fund', '--loglevel=error']);
  }
  run(process.execPath, ['scripts/build.mjs', '--if-changed', ...process.argv.slice(2)]);
}
