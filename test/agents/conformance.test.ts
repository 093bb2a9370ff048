import { describe, test } from 'vitest';
import { CASES, PROFILES } from './suite.ts';

for (const agent of PROFILES) {
  describe(agent.adapter.name, () => {
    for (const { name, run } of CASES) {
      test(name, async ({ skip }) => {
        skip(name in agent.skips, agent.skips[name]);
        await run(agent);
      });
    }
  });
}
