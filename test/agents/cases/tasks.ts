import { expect, vi } from 'vitest';
import { blockUntil, eventOf, eventually, logOf, script } from '../../rig.ts';
import { nextTask, said, start, story } from '../start.ts';
import type { Case } from '../types.ts';

/** A session whose turn has ended with one shell running. */
async function withShell(agent, command = blockUntil('go'), options = undefined) {
  const { rig, session } = await start(agent, undefined, options);
  await session.ask(script(agent.shell(command), { say: 'Started.' }));
  return { rig, session, task: await nextTask(session, 'shell') };
}

export const tasks: Case[] = [
  {
    name: 'Lists a background command, with its output',
    needs: 'tasks',
    async run(agent) {
      const command = `${blockUntil('speak')}; echo $((6 * 7)); ${blockUntil('go')}`;
      const { rig, session, task } = await withShell(agent, command);
      expect(await session.state()).toMatchObject({ status: 'background', tasks: [{ kind: 'shell' }] });
      expect(task.command).toBe(command);
      rig.touch('speak');
      await expect.poll(() => session.taskOutput(task.id)).toContain('42');
    },
  },
  {
    name: 'Wakes once when a task ends',
    needs: 'tasks',
    async run(agent) {
      const { rig, session, task } = await withShell(agent, `${blockUntil('go')}; exit 3`);
      rig.touch('go');
      expect(await story(session)).toEqual(['user: Started.', 'task: WOKE failed']);
      expect(await eventOf(session, 'turn.started', ({ cause }) => cause === 'task')).toMatchObject({
        taskIds: [task.id],
      });
      expect((await session.state()).endedTasks).toMatchObject([{ outcome: 'failed', endedBy: 'itself' }]);
    },
  },
  {
    name: 'Keeps a result that arrives during an interrupted reply',
    needs: 'tasks',
    async run(agent) {
      const { rig, session } = await withShell(agent);
      await session.send(script({ say: 'Talking.', gate: 'never' }));
      await said(session, 'Talking.');
      rig.touch('go');
      await eventOf(session, 'task.ended');
      await session.interrupt();
      expect(await story(session)).toEqual(['user: Started.', 'user: Talking.', 'task: WOKE completed']);
    },
  },
  {
    name: 'Keeps tasks through messages and changes of settings',
    needs: 'tasks',
    async run(agent) {
      const { rig, session, task } = await withShell(agent);
      await session.ask('hello', { settings: { model: agent.model.id, effort: 'low' } });
      await expect(session.set({ env: { COLOUR: 'teal' } })).rejects.toMatchObject({
        code: 'restart_would_stop_background_work',
        tasks: [{ id: task.id }],
      });
      rig.touch('go');
      expect((await story(session)).at(-1)).toBe('task: WOKE completed');
    },
  },
  {
    name: 'Stops one task, and wakes for the other alone',
    needs: 'tasks',
    async run(agent) {
      const { rig, session, task } = await withShell(agent, blockUntil('never-made'));
      await session.ask(script(agent.shell(blockUntil('go')), { say: 'Another.' }));
      await session.stopTask(task.id);
      expect(await eventOf(session, 'task.ended')).toMatchObject({
        taskId: task.id,
        outcome: 'stopped',
        endedBy: 'user',
      });
      await expect.poll(() => rig.processes('never-made')).toEqual([]);
      rig.touch('go');
      expect(await story(session)).toEqual(['user: Started.', 'user: Another.', expect.stringMatching(/^task: WOKE/)]);
      expect(rig.modelHeard('<status>completed')).toBe(true);
    },
  },
  {
    name: 'Lists a subagent, and wakes with its result',
    needs: 'tasks',
    async run(agent) {
      const { rig, session } = await start(agent);
      await session.ask(script(agent.subagent({ say: 'Found a walrus.', gate: 'end' }), { say: 'Started.' }));
      const task = await nextTask(session, 'subagent');
      rig.model.open('end');
      const [first, ...woken] = await story(session);
      expect([first, woken.length]).toEqual(['user: Started.', 1]);
      expect(JSON.stringify(rig.lastRequest())).toContain('Found a walrus.');
      expect((await logOf(session)).filter(({ type }) => type === 'subagent.text')).toMatchObject([
        { taskId: task.id, text: expect.stringContaining('Found a walrus.') },
      ]);
    },
  },
  {
    name: 'Stops everything',
    needs: 'tasks',
    async run(agent) {
      // A turn that the stops wake would never end by itself.
      let ifWoken = { gate: 'never' };
      const respond = ({ prompt }) => (prompt.includes('<task-notification>') ? ifWoken : undefined);
      const { rig, session } = await withShell(agent, blockUntil('never-made'), { respond });
      const blocked = (name) => agent.command(`touch ${name}; ${blockUntil('never-made')}`);
      await session.send(script(agent.subagent(blocked('child')), blocked('parent')));
      await eventually(() => rig.exists('child') && rig.exists('parent'));
      const { pid } = await session.state();
      await session.stop();
      await eventOf(session, 'session.settled');
      ifWoken = undefined;
      expect(await session.state()).toMatchObject({ status: 'idle', pid, tasks: [] });
      await expect.poll(() => rig.processes('never-made')).toEqual([]);
      expect(await session.ask('again')).toMatchObject({ cause: 'user', status: 'completed' });
      expect((await session.turns()).filter(({ cause, status }) => cause === 'task' && status === 'completed')).toEqual(
        [],
      );
    },
  },
  {
    name: 'Moves a running command to the background',
    needs: 'moveToBackground',
    async run(agent) {
      const { rig, session } = await start(agent);
      await session.send(script(agent.command(`touch began; ${blockUntil('go')}`), { say: 'Moved.' }));
      await eventually(() => rig.exists('began'));
      const { tool } = await eventOf(session, 'tool.started');
      // An agent may refuse while the command has only just begun.
      await vi.waitFor(() => rig.api.moveToBackground({ sessionId: session.id, toolId: tool.id }), { timeout: 20_000 });
      await session.until(({ status }) => status === 'background');
      rig.touch('go');
      expect(await story(session)).toEqual(['user: Moved.', 'task: WOKE completed']);
    },
  },
  {
    name: 'Lists and stops a process that it leaves behind',
    async run(agent) {
      const { rig, session } = await start(agent);
      await session.ask(
        script(agent.command(`(setsid sh -c 'touch left; exec sleep 86399' >/dev/null 2>&1 &); ${blockUntil('left')}`)),
      );
      const task = await nextTask(session, 'process');
      await session.stopTask(task.id);
      await expect.poll(() => rig.processes('sleep 86399')).toEqual([]);
    },
  },
];
