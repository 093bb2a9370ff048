import { mkdirSync } from 'node:fs';
import { expect } from 'vitest';
import { script } from '../../rig.ts';
import { said, start } from '../start.ts';
import type { Case } from '../types.ts';

export const settings: Case[] = [
  {
    name: 'Changes model and effort in place, and back',
    async run(agent) {
      const { rig, session } = await start(agent);
      const requested = async (settings) => {
        await session.ask('hello', { settings });
        return { model: rig.lastRequest().model, effort: agent.effortIn(rig.lastRequest()) };
      };
      const before = await requested({});
      const { pid } = await session.state();
      expect(await requested({ model: agent.model.id, effort: 'low' })).toEqual({
        model: agent.model.requested,
        effort: 'low',
      });
      expect(await requested({ effort: 'high' })).toEqual({ model: agent.model.requested, effort: 'high' });
      expect(await requested({ model: null, effort: null })).toEqual(before);
      expect(await session.state()).toMatchObject({ pid });
    },
  },
  {
    name: 'Moves to another folder',
    async run(agent) {
      const { rig, session } = await start(agent);
      await session.ask('remember the walrus');
      const { pid } = await session.state();
      mkdirSync(rig.path('inner'));
      await session.ask(script(agent.command('touch here')), { settings: { cwd: rig.path('inner') } });
      expect(rig.exists('inner/here')).toBe(true);
      expect(JSON.stringify(rig.lastRequest())).toContain('walrus');
      expect((await session.state()).pid === pid).toBe(agent.adapter.capabilities.settings.cwd !== 'new_process');
    },
  },
  {
    name: 'Refuses a change that would end work',
    async run(agent) {
      const { rig, session } = await start(agent);
      const message = await session.send(script({ say: 'Busy.', gate: 'end' }));
      await said(session, 'Busy.');
      const change = { env: { ...agent.unasked.env, COLOUR: 'teal' } };
      await expect(session.set(change)).rejects.toMatchObject({ code: 'restart_would_stop_background_work' });
      rig.model.open('end');
      expect(await message.turn()).toMatchObject({ status: 'completed' });
      await session.ask(script(agent.command('printenv COLOUR > colour')), { settings: change });
      expect(rig.read('colour')).toBe('teal\n');
    },
  },
];
