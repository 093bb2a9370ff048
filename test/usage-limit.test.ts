import { expect, test } from 'vitest';
import { eventOf, startRuntimeRig, subscriptionEnvironment } from './rig.ts';

const limitHeaders = (status, resetsAt) => ({
  'anthropic-ratelimit-unified-status': status,
  'anthropic-ratelimit-unified-representative-claim': 'five_hour',
  'anthropic-ratelimit-unified-reset': String(resetsAt / 1000),
});

test('a usage limit ends the turn with its reset time, and a message timed for then goes on', async () => {
  let resetsAt = 0;
  const respond = () =>
    Date.now() < resetsAt
      ? { status: 429, error: { type: 'rate_limit_error' }, headers: limitHeaders('rejected', resetsAt) }
      : { say: 'Going on', headers: limitHeaders('allowed', resetsAt + 5 * 3600_000), gate: 'first' };
  const rig = await startRuntimeRig({ respond });
  const session = await rig.open({ env: subscriptionEnvironment(rig) });
  await session.send('first');
  await eventOf(session, 'text.delta');
  const limited = await session.send('the task');
  await session.send('queued behind it');
  resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 3600_000;
  rig.model.open('first');

  expect(await limited.turn()).toMatchObject({ status: 'failed', text: '', error: { code: 'usage_limit', resetsAt } });
  expect(await session.idle()).toMatchObject({
    limits: [{ status: 'reached', resetsAt }],
    messages: [{ state: 'held' }],
  });
  expect((await session.ask('too early')).error).toMatchObject({ code: 'usage_limit', resetsAt });

  resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 1000;
  const { id } = await session.send('continue', { sendAt: resetsAt });
  await rig.reopen();
  const reopened = rig.runtime.session(session.id);
  await eventOf(reopened, 'message.taken', ({ messageId }) => messageId === id);
  expect(await reopened.idle()).toMatchObject({ limits: [{ status: 'ok' }] });
  expect((await reopened.turns()).at(-1)).toMatchObject({ status: 'completed', text: 'Going on' });
  expect(JSON.stringify(rig.lastRequest().messages)).toContain('the task');
});
