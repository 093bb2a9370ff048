import type { Command } from 'commander';

/** In the order of `--help`. Only the verb that was asked for is loaded. */
export const VERBS = new Map<string, () => Promise<{ register(program: Command): void }>>([
  ['serve', () => import('./verbs/serve.ts')],
]);
