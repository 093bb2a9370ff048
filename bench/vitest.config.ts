import { defineConfig } from 'vitest/config';

// Vitest only lends its sandboxes and their clean-up. Nothing here fails for being slow.
export default defineConfig({
  test: {
    include: ['bench/*.run.ts'],
    testTimeout: 900_000,
    hookTimeout: 120_000,
    fileParallelism: false,
    disableConsoleIntercept: true,
    reporters: ['dot'],
    expect: { poll: { timeout: 60_000, interval: 20 } },
  },
});
