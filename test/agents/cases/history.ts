import { expect } from 'vitest';
import { script } from '../../rig.ts';
import { startTerminalRig } from '../../terminal.ts';
import { nextRequest, start, story } from '../start.ts';
import type { Case } from '../types.ts';

export const history: Case[] = [
  {
    name: 'Continues a conversation begun in a terminal',
    needs: 'import',
    async run(agent) {
      const rig = await startTerminalRig();
      const own = await rig.open({}, agent.adapter.id);
      await own.ask('not from a terminal');
      await agent.inTerminal(rig, 'remember the walrus');

      const { conversations } = await rig.api.listConversations({});
      const found = conversations.filter(({ sessionId }) => !sessionId);
      expect(found).toMatchObject([{ agent: agent.adapter.id, cwd: rig.cwd }]);
      const { id } = await rig.api.importConversation({ agent: agent.adapter.id, conversationId: found[0].id });
      const session = rig.runtime.session(id);
      await session.ask('again');
      expect(await story(session)).toEqual(['user: ECHO remember the walrus', 'user: ECHO again']);
      expect(JSON.stringify(rig.lastRequest())).toContain('walrus');
    },
  },
  {
    name: 'Forks from an earlier turn',
    needs: 'fork',
    async run(agent) {
      const { rig, session } = await start(agent);
      const first = await session.ask('walrus');
      const second = await session.ask('narwhal');
      await session.ask('beluga');
      const forkOf = async ({ id: sessionId }, { id: turnId }) =>
        rig.runtime.session((await rig.api.forkSession({ sessionId, turnId })).id);
      const heardBy = async (branch) => {
        await branch.ask('again');
        return [...new Set(JSON.stringify(rig.lastRequest()).match(/walrus|narwhal|beluga/g))];
      };
      const fork = await forkOf(session, second);
      expect(await heardBy(fork)).toEqual(['walrus', 'narwhal']);
      expect(await heardBy(await forkOf(fork, first))).toEqual(['walrus']);
      expect(await heardBy(session)).toEqual(['walrus', 'narwhal', 'beluga']);
    },
  },
  {
    name: 'Rewinds file edits',
    needs: 'rewindFiles',
    async run(agent) {
      const { rig, session } = await start(agent, {});
      const message = await session.send(script(agent.write(rig.path('note.txt'))));
      await session.answer((await nextRequest(session)).id, { decision: 'allow' });
      const turn = await message.turn();
      expect(rig.exists('note.txt')).toBe(true);
      await rig.api.rewindFiles({ sessionId: session.id, turnId: turn.id });
      expect(rig.exists('note.txt')).toBe(false);
    },
  },
];
