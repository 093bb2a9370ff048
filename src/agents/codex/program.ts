import { readdirSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../adapter.ts';
import { findProgram } from '../find-program.ts';

const INSTALL = 'Install it with `npm install -g @openai/codex`.';

/** npm's `codex` is a launcher that stays alive as the program's parent. Starting the program itself gives its true pid. */
export function findCodex(command: string, env: Environment): string {
  const found = findProgram({ name: 'Codex', command, install: INSTALL }, env);
  const launcher = realpathSync(found);
  if (basename(launcher) !== 'codex.js') return found;
  try {
    const manifest = createRequire(launcher).resolve(`@openai/codex-${process.platform}-${process.arch}/package.json`);
    const vendor = join(dirname(manifest), 'vendor');
    return realpathSync(join(vendor, readdirSync(vendor)[0] ?? '', 'bin/codex'));
  } catch {
    // Another layout: the launcher knows its own way.
    return found;
  }
}
