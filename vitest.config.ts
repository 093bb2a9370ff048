import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Real agents are heavy, and each test starts its own.
    maxWorkers: 2,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 20 } },
  },
});
