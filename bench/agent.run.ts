import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { script, startServerRig } from '../test/rig.ts';
import { cpuMs, figure, median, medians, printRatios } from './measure.ts';

/** A person takes at least this long to type. */
const TYPING_MS = 700;

function startTalker(rig, target, measuredPid = undefined) {
  const child = fork(join(import.meta.dirname, 'talker.mjs'), { env: rig.env, execArgv: [] });
  const order = async (...message) => child.send(message) && (await once(child, 'message'))[0];
  const toModel = async () => {
    const { sentAt } = await order('ask', { text: 'hello' });
    return rig.model.requests.splice(0)[0].at - sentAt;
  };
  return {
    async first() {
      await order('open', target);
      await sleep(TYPING_MS);
      return toModel();
    },
    followUp: () => sleep(100).then(toModel),
    token: async () =>
      median((await order('ask', { text: script({ words: 200, everyMs: 10 }), timeWords: true })).delays),
    async cpu() {
      await order('open', target);
      const pid = measuredPid ?? child.pid;
      const before = cpuMs(pid);
      await order('ask', { text: script({ words: 20_000 }) });
      return cpuMs(pid) - before;
    },
  };
}

test('beside the bare Agent SDK', async () => {
  const rig = await startServerRig();
  const { cwd, url, token } = rig;
  const talkers = [startTalker(rig, { cwd, url, token }, rig.server.pid), startTalker(rig, { cwd })];
  const both = (rounds, what) => medians(rounds, ...talkers.map((talker) => talker[what]));
  printRatios([
    ['First message of a new session to the model', ...(await both(11, 'first')), 'ms', 1.5],
    ['Follow-up to the model', ...(await both(25, 'followUp')), 'ms', 2],
    ['Token to an event-stream client', ...(await both(3, 'token')), 'ms', 4],
    ['Server CPU for a reply of 20,000 deltas', ...(await both(5, 'cpu')), 'ms', 1.5],
  ]);
  console.log(
    `The keeper's CPU for that reply, its start included: ${figure(cpuMs(rig.processes('keeper.js')[0]))} ms\n`,
  );
});
