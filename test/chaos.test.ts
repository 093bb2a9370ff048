// Kills the server at random instants while real agents stream, run tasks and ask. `npm run chaos` does it 200 times.
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blockUntil, eventually, logOf, script, shell, startServerRig, write } from './rig.ts';

const KILLS = Number(process.env.CHAOS_KILLS ?? 12);
const SEED = Number(process.env.CHAOS_SEED ?? 1);
const WORDS = 120;

/** As a careful client would: a call that got no answer is made again. */
async function insist(call, meansDone = undefined) {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (error.code === meansDone) return;
      if (error.code !== 'unreachable') throw error;
      await sleep(10);
    }
  }
}

async function send(session, text, options = {}) {
  const id = randomUUID();
  const sent = await insist(() => session.send(text, { id, ...options }));
  return { id, turn: () => insist(() => sent.turn()) };
}

const until = (session, isReached) => insist(() => session.until(isReached));

async function stream(rig, session, round) {
  const replies = [`${round}a `, `${round}b `].map((say) => ({ say, words: WORDS, everyMs: 2 }));
  const model = round % 2 ? 'haiku' : 'sonnet';
  const sent = [
    await send(session, script(replies[0])),
    await send(session, script(replies[1]), { settings: { model } }),
  ];
  for (const [index, { say }] of replies.entries()) {
    const { text, status, messageIds } = await sent[index].turn();
    const words = Array.from({ length: WORDS }, (_, n) => `w${n} `).join('');
    expect([status, messageIds, text.replaceAll(/:[\d.]+/g, '')]).toEqual(['completed', [sent[index].id], say + words]);
    expect(rig.model.requests.filter(({ reply }) => reply.say === say)).toHaveLength(1);
  }
  expect(rig.model.requests.find(({ reply }) => reply.say === replies[1].say).body.model).toContain(model);
}

async function runTask(rig, session, round) {
  const title = `task ${round}`;
  await (await send(session, script(shell(`echo ${round} >> ran; ${blockUntil(`gate-${round}`)}`, title)))).turn();
  const task = (await insist(() => session.tasks())).find((candidate) => candidate.title === title);
  rig.touch(`gate-${round}`);
  await until(
    session,
    ({ tasks, status, expecting, turn }) => tasks.length === 1 && status === 'background' && !expecting && !turn,
  );
  expect(rig.modelHeard(`<task-id>${task.id}</task-id>`)).toBe(true);
  expect(rig.read('ran')).toBe(Array.from({ length: round + 1 }, (_, n) => `${n}\n`).join(''));
}

async function approve(rig, session, round) {
  const decision = round % 3 ? 'allow' : 'deny';
  const sent = await send(session, script(write(rig.path(`file-${round}`))));
  const { requests } = await until(session, (state) => state.requests.length > 0);
  await insist(() => session.answer(requests[0].id, { decision }), 'already_answered');
  expect([(await sent.turn()).status, rig.exists(`file-${round}`)]).toEqual(['completed', decision === 'allow']);
}

/** Starts, replaces and ends processes, which is where an orphan would come from. */
async function churn(rig, _, round) {
  const session = await insist(() => rig.open());
  await (await send(session, script(shell('sleep 661')))).turn();
  if (round % 2) await insist(() => session.set({ env: { ROUND: `${round}` } }, { ifWorkRuns: 'stop' }));
  else await insist(async () => session.stopTask((await session.tasks())[0]?.id ?? 'gone'), 'not_found');
  await until(session, ({ tasks }) => tasks.every(({ kind }) => kind === 'process'));
  await insist(() => session.delete(), 'not_found');
}

test(`${KILLS} kills of the server (seed ${SEED}) lose and repeat nothing, and leave no orphan`, {
  timeout: 120_000 + KILLS * 5000,
}, async () => {
  const rig = await startServerRig();
  const sessions = [await rig.open(), await rig.open(), await rig.open()];
  await sessions[1].ask(script(shell('sleep 660', 'dev server')));
  for (const session of sessions) await session.ask('hello');
  const before = await Promise.all(sessions.map((session) => session.state()));

  const hangUp = new AbortController();
  const followed = sessions.map(() => []);
  const following = sessions.map(async (session, index) => {
    for await (const event of session.events({ signal: hangUp.signal })) followed[index].push(event);
  });

  let isKilling = true;
  const rounds = [stream, runTask, approve, churn].map(async (work, index) => {
    let round = 0;
    while (isKilling) await work(rig, sessions[index], round++);
    return round;
  });
  const killing = async () => {
    for (const share of fc.sample(fc.noBias(fc.integer({ min: 0, max: 999 })), { seed: SEED, numRuns: KILLS })) {
      await sleep(share / 2);
      await rig.kill();
      const starting = rig.start().catch(() => {});
      // Every fifth kill may fall while the server is still starting, or attaching.
      if (share % 5 > 0) await starting;
      else await sleep(50);
    }
    await rig.kill();
    await rig.start();
    isKilling = false;
  };
  const [, ...counts] = await Promise.all([killing(), ...rounds]);

  let events = 0;
  for (const [index, session] of sessions.entries()) {
    const { pid, tasks } = await session.state();
    expect([pid, tasks]).toEqual([before[index].pid, before[index].tasks]);
    const log = await logOf(session);
    await eventually(() => followed[index].length >= log.length);
    expect(followed[index].slice(0, log.length)).toEqual(log);
    expect(log.filter(({ id }, at) => at > 0 && id <= log[at - 1].id)).toEqual([]);
    events += log.length;
  }
  hangUp.abort();
  await Promise.all(following);

  // Every agent that lives is some session's, and with those deleted only the server is left.
  const all = await rig.client.sessions();
  for (const { id } of all) await rig.client.session(id).delete();
  await expect.poll(() => [rig.processes(), readdirSync(join(rig.dataDir, 'runs'))]).toEqual([[rig.server.pid], []]);
  const [replies, tasks, approvals, churned] = counts;
  console.log(
    `${KILLS} kills: ${replies * 2} replies, ${tasks} tasks, ${approvals} approvals, ${churned} sessions, ${events} events`,
  );
});
