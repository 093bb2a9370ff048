// Builds dist/. Name parts to build only those: node, web, types.
// With --if-changed, a part is skipped when it was last built from the same sources.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// One bundle loads several times faster than its modules do. zod is a dependency only for its types.
const external = Object.keys(dependencies)
  .filter((name) => name !== 'zod')
  .map((name) => new RegExp(`^${name}(/|$)`));

const parts = {
  async node() {
    const { build } = await import('rolldown');
    const bundle = (platform, input) =>
      build({ input, platform, external, output: { dir: 'dist', chunkFileNames: 'chunks/[name]-[hash].js' } });
    rmSync('dist/chunks', { recursive: true, force: true });
    await Promise.all([
      // The command is CommonJS, which Node loads in about two thirds of the time.
      build({
        input: { holdfast: 'src/cli/main.ts' },
        platform: 'node',
        external,
        output: {
          dir: 'dist',
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: 'chunks/[name]-[hash].cjs',
          comments: false,
          strict: true,
        },
      }),
      bundle('node', { index: 'src/runtime/index.ts', testing: 'src/testing/index.ts', client: 'src/client/index.ts' }),
      bundle('node', { 'claude-history': 'src/agents/claude/history-worker.ts' }),
      bundle('node', { keeper: 'src/process/keeper.ts' }),
    ]);
    chmodSync('dist/holdfast.cjs', 0o755);
  },

  async web() {
    const { build } = await import('vite');
    await build({ configFile: 'src/web/vite.config.ts', logLevel: 'warn' });
  },

  types() {
    rmSync('dist/types', { recursive: true, force: true });
    execFileSync('node_modules/.bin/tsc', ['-p', 'tsconfig.types.json'], { stdio: 'inherit' });
  },
};

function hashOfSources() {
  const sources = readdirSync('src', { recursive: true }).filter((path) => /(?<!\.test)\.\w+$/.test(path));
  const configuration = [
    'package.json',
    'package-lock.json',
    'tsconfig.json',
    'tsconfig.types.json',
    'scripts/build.mjs',
  ];
  const hash = createHash('sha256');
  for (const path of [...configuration, ...sources.sort().map((source) => `src/${source}`)].filter(existsSync)) {
    hash.update(path).update(readFileSync(path));
  }
  return hash.digest('hex');
}

const { values, positionals } = parseArgs({ options: { 'if-changed': { type: 'boolean' } }, allowPositionals: true });
const sources = hashOfSources();
for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) {
  const stamp = `dist/.built-${name}`;
  if (values['if-changed'] && existsSync(stamp) && readFileSync(stamp, 'utf8') === sources) continue;
  if (values['if-changed']) console.error(`Building ${name}…`);
  rmSync(stamp, { force: true });
  await parts[name]();
  writeFileSync(stamp, sources);
}
