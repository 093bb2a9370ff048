// Each real agent's own output, recorded once and then read again with values in it replaced by junk.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { manglings } from '../mangle.ts';
import { script, startRuntimeRig } from '../rig.ts';
import { checkInvariants, World } from '../runtime/world.ts';
import { PROFILES } from './suite.ts';

/** An adapter that notes its memory at the first prompt, and each prompt and frame from then on. */
function recording(adapter) {
  const tape = { memory: undefined, steps: [] };
  const connect = (link) => {
    const driver = adapter.connect(link);
    return {
      ...driver,
      prompt(prompt) {
        tape.memory ??= structuredClone(link.memory);
        tape.steps.push({ messageId: prompt.messageId });
        driver.prompt(prompt);
      },
      read(frame) {
        if (tape.memory) tape.steps.push({ frame: structuredClone(frame) });
        driver.read(frame);
      },
    };
  };
  return { tape, adapter: { ...adapter, connect } };
}

/** Thinking, text, a command, an approval and, where the agent has them, a background command and a subagent. */
async function record(agent) {
  const { tape, adapter } = recording(agent.adapter);
  const rig = await startRuntimeRig({ runtime: { adapters: [adapter] } });
  const session = await rig.open({}, adapter.id);
  const work = agent.shell ? [agent.shell('sleep 1; echo done'), agent.subagent({ say: 'Found it.' })] : [];
  const replies = [{ think: 'Hm.', say: 'First.', ...agent.command('echo 42') }, agent.write(rig.path('a.txt'))];
  await session.send(script(...replies, ...work, { say: 'Last.' }));
  while (true) {
    const { requests } = await session.until(({ status }) => status === 'needs_input' || status === 'idle');
    if (requests.length === 0) return tape;
    await session.answer(requests[0].id, { decision: 'allow' });
  }
}

function replay(adapter, { memory, steps }, faults) {
  const world = new World(adapter, memory);
  const mangleAt = new Map(faults.map(([index, mangle]) => [index % steps.length, mangle]));
  for (const [index, { messageId, frame }] of steps.entries()) {
    if (messageId) world.send(messageId);
    else world.read(mangleAt.get(index)?.(frame) ?? frame);
  }
  return world;
}

test.each(PROFILES.map((agent) => [agent.adapter.name, agent]))(
  'malformed frames from %s break no invariant',
  async (_, agent) => {
    const tape = await record(agent);
    const types = replay(agent.adapter, tape, [])
      .log()
      .map(({ type }) => type);
    expect(types).toEqual(expect.arrayContaining(['thinking.delta', 'request.opened', 'tool.ended', 'turn.ended']));

    const faults = fc.array(fc.tuple(fc.noBias(fc.nat()), manglings), { maxLength: 30, size: 'max' });
    // Junk in Codex's answer to a prompt reads as a refusal, though Codex goes on to take the message.
    const mayTakeHeld = agent.adapter.id === 'codex';
    fc.assert(
      fc.property(faults, (some) => checkInvariants(replay(agent.adapter, tape, some), { mayTakeHeld })),
      { seed: 7, numRuns: 100 },
    );
  },
);
