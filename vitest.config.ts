import { defineConfig } from 'vitest/config';

/** These need an sshd and a package registry, so each runs only when named with --mode. */
const ON_REQUEST = ['hosts', 'package'];

export default defineConfig(({ mode }) => ({
  test: {
    include: ON_REQUEST.includes(mode)
      ? [`test/${mode}/*.test.ts`]
      : ['src/**/*.test.ts', 'test/**/*.test.ts', ...ON_REQUEST.map((name) => `!test/${name}/**`)],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Real agents are heavy, and each test starts its own.
    maxWorkers: 2,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 20 } },
  },
}));
