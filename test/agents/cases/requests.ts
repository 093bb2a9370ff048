import { expect } from 'vitest';
import { logOf, script } from '../../rig.ts';
import { nextRequest, start } from '../start.ts';
import type { Case } from '../types.ts';

async function askedToWrite(agent) {
  const { rig, session } = await start(agent, {});
  const message = await session.send(script(agent.write(rig.path('note.txt'))));
  return { rig, session, message, request: await nextRequest(session) };
}

export const requests: Case[] = [
  {
    name: 'Asks before an edit, and shows it',
    async run(agent) {
      const { rig, session, message, request } = await askedToWrite(agent);
      const edits = [{ path: rig.path('note.txt'), newText: expect.stringContaining('written') }];
      expect(request).toMatchObject({ kind: 'approval', tool: { kind: 'edit', edits } });
      expect(await session.state()).toMatchObject({ status: 'needs_input' });
      expect(rig.exists('note.txt')).toBe(false);
      await session.answer(request.id, { decision: 'allow' });
      expect(await message.turn()).toMatchObject({ status: 'completed', text: 'DONE' });
      expect(rig.read('note.txt')).toContain('written');
    },
  },
  {
    name: 'Obeys a denial',
    async run(agent) {
      const { rig, session, message, request } = await askedToWrite(agent);
      await session.answer(request.id, { decision: 'deny' });
      await message.turn();
      expect(rig.exists('note.txt')).toBe(false);
      expect((await logOf(session)).find(({ type }) => type === 'tool.ended').result.failed).toBe(true);
    },
  },
  {
    name: 'Withdraws a request on an interrupt',
    async run(agent) {
      const { rig, session, message } = await askedToWrite(agent);
      await session.interrupt();
      expect(await message.turn()).toMatchObject({ status: 'interrupted' });
      expect((await session.idle()).requests).toEqual([]);
      expect(rig.exists('note.txt')).toBe(false);
    },
  },
  {
    name: 'Asks questions',
    async run(agent) {
      const { rig, session } = await start(agent, agent.question.settings);
      const message = await session.send(script(agent.question.reply('Which colour?', ['Red', 'Blue'])));
      const { id, questions } = await nextRequest(session);
      expect(questions).toMatchObject([{ text: 'Which colour?', options: [{ label: 'Red' }, { label: 'Blue' }] }]);
      await session.answer(id, { decision: 'allow', answers: { [questions[0].id]: ['Chartreuse'] } });
      await message.turn();
      expect(rig.modelHeard('Chartreuse')).toBe(true);
    },
  },
];
