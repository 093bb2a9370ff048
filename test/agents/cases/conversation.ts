import { expect } from 'vitest';
import { blockUntil, eventually, logOf, PIXEL, script } from '../../rig.ts';
import { said, start, story } from '../start.ts';
import type { Case } from '../types.ts';

const joined = (log, type) => log.flatMap((event) => (event.type === type ? event.text : [])).join('');

export const conversation: Case[] = [
  {
    name: 'Reports its install, login and models',
    async run(agent) {
      const { rig } = await start(agent);
      const { agents } = await rig.api.listAgents({});
      const info = agents.find(({ id }) => id === agent.adapter.id);
      expect(info).toMatchObject({ installed: true, capabilities: agent.adapter.capabilities });
      expect(info.login.state).not.toBe('logged_out');
      expect(info.models.length).toBeGreaterThan(0);
    },
  },
  {
    name: 'Streams text and reasoning',
    async run(agent) {
      const { rig, session } = await start(agent);
      const message = await session.send(script({ think: 'Let me see.', say: 'Hello.', gate: 'end' }));
      await said(session, 'Hello.');
      expect(await session.state()).toMatchObject({ status: 'working' });
      rig.model.open('end');
      expect(await message.turn()).toMatchObject({ cause: 'user', status: 'completed', text: 'Hello.' });
      const log = await logOf(session);
      expect([joined(log, 'thinking.delta'), joined(log, 'text.delta')]).toEqual(['Let me see.', 'Hello.']);
    },
  },
  {
    name: 'Shows commands and their output',
    async run(agent) {
      const { session } = await start(agent);
      const turn = await session.ask(
        script({ say: 'First.', ...agent.command('echo $((6 * 7))') }, { say: 'Second.' }),
      );
      expect(turn.text).toBe('First.\n\nSecond.');
      const log = await logOf(session);
      const { tool } = log.findLast(({ type }) => type === 'tool.started');
      expect(tool).toMatchObject({ kind: 'command', command: 'echo $((6 * 7))' });
      expect(log.filter(({ type }) => type === 'tool.ended')).toMatchObject([
        { toolId: tool.id, result: { failed: false, output: expect.stringContaining('42') } },
      ]);
      expect(await session.state()).toMatchObject({ status: 'idle', tasks: [], endedTasks: [] });
    },
  },
  {
    name: 'Takes images',
    async run(agent) {
      const { rig, session } = await start(agent);
      const file = { sessionId: session.id, name: 'dot.png', mediaType: 'image/png', data: PIXEL };
      const turn = await session.ask('Look.', { attachments: [await rig.api.addAttachment(file)] });
      expect(turn.status).toBe('completed');
      expect(rig.modelHeard(PIXEL.slice(0, 30))).toBe(true);
    },
  },
  {
    name: 'Queues a message for a turn of its own',
    async run(agent) {
      const { rig, session } = await start(agent);
      await session.send(script({ say: 'One.', gate: 'end' }));
      await said(session, 'One.');
      await session.send('two');
      rig.model.open('end');
      expect(await story(session)).toEqual(['user: One.', 'user: ECHO two']);
    },
  },
  {
    name: 'Steers a running turn',
    needs: 'steer',
    async run(agent) {
      const { rig, session } = await start(agent);
      const first = await session.send(script(agent.command(`touch began; ${blockUntil('go')}`)));
      await eventually(() => rig.exists('began'));
      const second = await session.send(script({ say: 'Steered.' }), { delivery: 'steer' });
      rig.touch('go');
      expect(await second.turn()).toMatchObject({ messageIds: [first.id, second.id], text: 'Steered.' });
    },
  },
  {
    name: 'Takes back a steered message on an interrupt',
    needs: 'steer',
    async run(agent) {
      const { rig, session } = await start(agent);
      const first = await session.send(script(agent.command(`touch began; ${blockUntil('go')}`)));
      await eventually(() => rig.exists('began'));
      const { id } = await session.send('never mind', { delivery: 'steer' });
      await session.interrupt();
      expect(await first.turn()).toMatchObject({ status: 'interrupted', messageIds: [first.id] });
      await session.ask('next');
      expect((await session.state()).messages).toMatchObject([{ id, state: 'held' }]);
      expect(rig.modelHeard('never mind')).toBe(false);
    },
  },
  {
    name: 'Interrupts a reply',
    async run(agent) {
      const { session } = await start(agent);
      const message = await session.send(script({ say: 'Half', gate: 'never' }));
      await said(session, 'Half');
      await session.interrupt();
      expect(await message.turn()).toMatchObject({ status: 'interrupted', text: 'Half' });
      expect(await session.ask('again')).toMatchObject({ status: 'completed', text: 'ECHO again' });
    },
  },
  {
    name: 'Fails a turn that the model refuses, and goes on',
    async run(agent) {
      const { session } = await start(agent);
      const turn = await session.ask(script({ status: 400, error: { message: 'out of cheese' } }));
      expect(turn).toMatchObject({ status: 'failed', error: { message: expect.stringContaining('out of cheese') } });
      expect(await session.ask(script({ say: 'Fine.' }))).toMatchObject({ status: 'completed', text: 'Fine.' });
    },
  },
  {
    name: 'Counts tokens',
    async run(agent) {
      const { session } = await start(agent);
      await session.ask('one');
      await session.ask('two');
      expect((await session.idle()).usage).toMatchObject({ inputTokens: 200, outputTokens: 20 });
    },
  },
];
