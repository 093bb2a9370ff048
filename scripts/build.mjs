// Builds dist/. Name parts to build only those: node, web, types.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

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
      bundle('node', { holdfast: 'src/cli/main.ts' }),
      bundle('node', { index: 'src/runtime/index.ts', testing: 'src/testing/index.ts', client: 'src/client/index.ts' }),
      bundle('node', { 'claude-history': 'src/agents/claude/history-worker.ts' }),
      bundle('node', { keeper: 'src/process/keeper.ts' }),
    ]);
    chmodSync('dist/holdfast.js', 0o755);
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

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(parts)) await parts[name]();
