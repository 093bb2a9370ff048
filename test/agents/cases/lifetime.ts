import { expect } from 'vitest';
import { blockUntil, eventually, script } from '../../rig.ts';
import { nextRequest, nextTask, said, start, startServed, story } from '../start.ts';
import type { Case } from '../types.ts';

export const lifetime: Case[] = [
  {
    name: 'Finishes a reply while the server is killed',
    async run(agent) {
      const { rig, session } = await startServed(agent);
      await session.send(script({ say: 'Before.', gate: 'down', ...agent.command('touch done') }, { say: 'After.' }));
      await said(session, 'Before.');
      const { pid } = await session.state();
      await rig.kill();
      rig.model.open('down');
      await eventually(() => rig.exists('done'));
      await rig.start();
      expect(await story(session)).toEqual(['user: Before.\n\nAfter.']);
      expect(await session.ask('again', { settings: { model: agent.model.id } })).toMatchObject({ text: 'ECHO again' });
      expect(await session.state()).toMatchObject({ pid });
    },
  },
  {
    name: 'Keeps a request open while the server is killed',
    async run(agent) {
      const { rig, session } = await startServed(agent, {});
      await session.send(script(agent.write(rig.path('note.txt'))));
      const request = await nextRequest(session);
      await rig.kill();
      await rig.start();
      expect((await session.state()).requests).toEqual([request]);
      await session.answer(request.id, { decision: 'allow' });
      expect(await story(session)).toEqual(['user: DONE']);
      expect(rig.exists('note.txt')).toBe(true);
    },
  },
  {
    name: 'Keeps tasks and their results while the server is killed',
    needs: 'tasks',
    async run(agent) {
      const { rig, session } = await startServed(agent);
      await session.ask(
        script(agent.shell(blockUntil('never-made')), agent.shell(blockUntil('first-flag')), { say: 'Started.' }),
      );
      const lasting = await nextTask(session, 'shell');
      await rig.kill();
      rig.touch('first-flag');
      await expect.poll(() => rig.processes('first-flag')).toEqual([]);
      await rig.start();
      await said(session, 'WOKE');
      expect((await session.until(({ turn }) => !turn)).tasks).toMatchObject([{ id: lasting.id }]);
      await session.stopTask(lasting.id);
      expect(await story(session)).toEqual(['user: Started.', 'task: WOKE completed']);
    },
  },
  {
    name: 'Parks when idle, and resumes with its settings',
    async run(agent) {
      const settings = { model: agent.model.id, effort: 'low' };
      const { rig, session } = await start(agent, settings, { runtime: { idleTimeoutMs: 50 } });
      await session.ask('remember the walrus');
      await session.until(({ pid }) => pid === null);
      expect(await session.ask('again')).toMatchObject({ text: 'ECHO again' });
      const request = rig.lastRequest();
      expect(JSON.stringify(request)).toContain('ECHO remember the walrus');
      expect([request.model, agent.effortIn(request)]).toEqual([agent.model.requested, 'low']);
      expect(await story(session)).toEqual(['user: ECHO remember the walrus', 'user: ECHO again']);
      expect((await session.state()).usage.inputTokens).toBe(200);
    },
  },
  {
    name: 'Fails the turn when it crashes, and resumes',
    async run(agent) {
      const { rig, session } = await start(agent);
      await session.ask('remember the walrus');
      const message = await session.send(script({ say: 'Half', gate: 'never' }));
      await said(session, 'Half');
      process.kill((await session.state()).pid, 'SIGKILL');
      expect(await message.turn()).toMatchObject({ status: 'failed', text: 'Half' });
      expect(await session.ask(script({ say: 'Back.' }))).toMatchObject({ status: 'completed', text: 'Back.' });
      expect(JSON.stringify(rig.lastRequest())).toContain('walrus');
    },
  },
];
