import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    // The tests of remote hosts need an sshd, so they run only when asked for.
    include: mode === 'hosts' ? ['test/hosts/*.test.ts'] : ['src/**/*.test.ts', 'test/**/*.test.ts', '!test/hosts/**'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Real agents are heavy, and each test starts its own.
    maxWorkers: 2,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 20 } },
  },
}));
