import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { agentTasks } from '../../protocol/status.ts';
import type { Context } from '../context.ts';
import type { LiveSession } from '../session/live-session.ts';
import { requestStop } from '../session/stopping.ts';
import { plan } from '../settings/settings-commands.ts';
import { putInForce } from '../settings/switching.ts';
import { AgentProcess } from './agent-process.ts';

/** Takes over the process that an earlier runtime left, or records its end, and finishes what that one had begun. */
export async function recover(session: LiveSession): Promise<void> {
  const { journal, context } = session;
  if (!journal.records.get('run')) return;
  const process = await AgentProcess.connect(session);
  session.process = process;
  context.pool.adopt(session);
  if (process.wasLost) journal.skipIds();
  reportAbsence(session, () => process.follow());

  const run = journal.records.get('run');
  if (!run) return;
  const inBackground = (work: Promise<void>) => work.catch((error) => session.ended.aborted || context.onError(error));
  if (run.ending || run.phase === 'starting')
    return void inBackground(session.inOrder(() => process.end(run.ending ?? 'parked')));
  process.driver.attached?.();
  if (run.phase === 'unsure') inBackground(session.inOrder(() => putInForce(session, plan(session))));
  for (const task of agentTasks(session.state)) if (task.stopping) inBackground(requestStop(session, task));
}

function reportAbsence({ journal }: LiveSession, catchUp: () => void): void {
  const absence = { turns: 0, tasksEnded: 0, costUsd: 0 };
  const unsubscribe = journal.subscribe(({ events }) => {
    for (const event of events) {
      if (event.type === 'turn.ended') absence.turns++;
      if (event.type === 'task.ended') absence.tasksEnded++;
      if (event.type === 'usage.reported') absence.costUsd += event.spent?.costUsd ?? 0;
    }
  });
  catchUp();
  unsubscribe();
  if (absence.turns + absence.tasksEnded > 0) journal.emit({ type: 'session.attached', absence });
}

/** A crash between storing a run's end and deleting its folder leaves the folder behind. */
export function removeEndedRuns({ dataDir }: Context, sessions: LiveSession[]): void {
  const live = new Set(sessions.map(({ journal }) => journal.records.get('run')?.id));
  for (const name of readdirSync(join(dataDir, 'runs'))) {
    if (!live.has(name)) rmSync(join(dataDir, 'runs', name), { recursive: true, force: true });
  }
}
