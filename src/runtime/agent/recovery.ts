import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../context.ts';
import type { LiveSession } from '../session/live-session.ts';
import { requestStop } from '../session/stopping.ts';
import { plan } from '../settings/settings-commands.ts';
import { putInForce } from '../settings/switching.ts';
import { AgentProcess } from './agent-process.ts';
import { isRunId } from './run-id.ts';

/** Finishes what an earlier runtime had begun in this session. */
export async function recover(session: LiveSession): Promise<void> {
  if (session.journal.records.get('run')) await attach(session);
  const stopping = session.state.tasks.filter((task) => task.stopping);
  for (const task of stopping) inBackground(session, requestStop(session, task));
}

function inBackground({ ended, context }: LiveSession, work: Promise<void>): void {
  work.catch((error) => ended.aborted || context.onError(error));
}

/** Takes over the session's process, or records its end. */
async function attach(session: LiveSession): Promise<void> {
  const { journal, context } = session;
  const process = await AgentProcess.connect(session);
  session.process = process;
  context.pool.adopt(session);
  if (process.wasLost) journal.skipIds();
  reportAbsence(session, () => process.follow());

  const run = journal.records.get('run');
  if (!run) return;
  const next = (command: () => Promise<void>) => inBackground(session, session.inOrder(command));
  if (run.ending || run.phase === 'starting') return next(() => process.end(run.ending ?? 'parked'));
  process.driver.attached?.();
  if (run.phase === 'unsure') next(() => putInForce(session, plan(session)));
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
    if (isRunId(name) && !live.has(name)) rmSync(join(dataDir, 'runs', name), { recursive: true, force: true });
  }
}
