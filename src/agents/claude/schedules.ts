// Schedules live in Claude Code's process, outside its list of tasks.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import { byId } from '../../protocol/fold.ts';
import type { Task } from '../../protocol/tasks.ts';
import type { Control } from './control.ts';
import type { ClaudeLink, OpenCall } from './memory.ts';
import { hooksBlocking } from './schedule-hook.ts';
import { readSettings } from './settings.ts';

const TITLE_LENGTH = 120;
const WAKEUP = 'wakeup-';

const listing = z.object({
  work_in_flight: z.object({
    session_cron_list: z.array(
      z.object({
        id: z.string(),
        prompt: z.string(),
        loop: z.boolean().optional(),
        next_fire_at: z.number().optional(),
      }),
    ),
  }),
});
const created = z.object({ id: z.string(), nextFireAt: z.number().optional(), durable: z.boolean().optional() });
const wakeup = z.object({ scheduledFor: z.number().positive() });

/**
 * The call that sets a wake-up gives no id, and another time than the list does. So one is known by the start of its
 * prompt, which the list may cut, and a loop keeps one row.
 */
const wakeupId = (prompt: string) =>
  WAKEUP + createHash('sha256').update(prompt.slice(0, 500)).digest('hex').slice(0, 8);

const listed = ({ state }: ClaudeLink) => state.tasks.filter(({ kind }) => kind === 'schedule');

function list(link: ClaudeLink, id: string, prompt: string, details: Partial<Task>): void {
  link.memory.schedulePrompts[id] = prompt;
  const change = { ...details, title: (details.title || prompt).slice(0, TITLE_LENGTH) };
  if (byId(link.state.tasks, id)) link.emit({ type: 'task.updated', taskId: id, change });
  else link.emit({ type: 'task.started', task: { id, kind: 'schedule', startedAt: link.now, ...change } });
}

function unlist(link: ClaudeLink, { id: taskId, nextAt }: Task, by?: 'user'): void {
  const hasFired = !by && nextAt !== undefined && nextAt <= link.now + 1000;
  delete link.memory.schedulePrompts[taskId];
  const end = hasFired
    ? ({ outcome: 'completed', endedBy: 'itself' } as const)
    : ({ outcome: 'stopped', endedBy: by ?? 'agent' } as const);
  link.emit({ type: 'task.ended', taskId, ...end, wakes: false });
}

/** Lists a new schedule at once, so that its session is never idle in between. */
export function noteScheduleResult(
  link: ClaudeLink,
  toolId: string,
  { name, label, prompt = '' }: OpenCall,
  result: unknown,
): void {
  const cron = name === 'CronCreate' ? created.safeParse(result).data : undefined;
  const once = name === 'ScheduleWakeup' ? wakeup.safeParse(result).data : undefined;
  if (cron) list(link, cron.id, prompt, { toolId, nextAt: cron.nextFireAt && Math.round(cron.nextFireAt) });
  if (once) list(link, wakeupId(prompt), prompt, { toolId, nextAt: once.scheduledFor, title: label });
  if (cron?.durable) link.memory.durableSchedules.push(cron.id);
  const deleted = name === 'CronDelete' ? byId(listed(link), created.safeParse(result).data?.id) : undefined;
  if (deleted) unlist(link, { ...deleted, nextAt: undefined });
}

/** After each turn: asks which schedules are left, and lets through a cancelled prompt that was scheduled anew. */
export function refreshSchedules(link: ClaudeLink, control: Control): void {
  const { cancelledSchedules, schedulePrompts } = link.memory;
  if (listed(link).length === 0) return;
  const wanted = Object.values(schedulePrompts);
  const revived = Object.keys(cancelledSchedules).filter((id) => wanted.includes(cancelledSchedules[id] as string));
  for (const id of revived) delete cancelledSchedules[id];
  if (revived.length > 0) control.tell(blockCancelled(cancelledSchedules));
  control.tell(control.initializeRequest());
}

/** Takes the whole list from an answer to `initialize`. */
export function noteScheduleListing(link: ClaudeLink, answer: unknown): void {
  const crons = listing.safeParse(answer).data?.work_in_flight.session_cron_list;
  if (!crons) return;
  const { cancelledSchedules, durableSchedules } = link.memory;
  const live = crons.map((cron) => ({ ...cron, id: cron.loop ? wakeupId(cron.prompt) : cron.id }));
  // In a turn, the list may be older than a schedule that the turn has just made.
  for (const task of link.state.turn ? [] : listed(link)) {
    if (!byId(live, task.id) && !durableSchedules.includes(task.id)) unlist(link, task);
  }
  for (const { id, prompt, next_fire_at: nextAt } of live) {
    const task = byId(link.state.tasks, id);
    if (!task && !(id in cancelledSchedules)) list(link, id, prompt, { nextAt });
    if (task && task.nextAt !== nextAt) link.emit({ type: 'task.updated', taskId: id, change: { nextAt } });
  }
}

export const blockCancelled = (cancelled: Record<string, string>) =>
  ({ subtype: 'apply_flag_settings', settings: { hooks: hooksBlocking(Object.values(cancelled)) } }) as const;

export async function cancelSchedule(link: ClaudeLink, control: Control, task: Task): Promise<void> {
  const { effective } = await readSettings(control);
  if (effective.disableAllHooks || effective.allowManagedHooksOnly) {
    throw new Error('hooks are turned off in Claude Code, so only the agent can delete a schedule; ask it to');
  }
  // The hook knows a schedule by its prompt alone, so those that share one go together.
  const prompt = link.memory.schedulePrompts[task.id];
  if (prompt === undefined) return;
  const alike = listed(link).filter(({ id }) => link.memory.schedulePrompts[id] === prompt);
  link.step(() => {
    for (const { id } of alike) link.memory.cancelledSchedules[id] = prompt;
  });
  // A loop's wake-up may change its prompt as it fires. An interrupt cancels those, and is harmless between turns.
  const isOnlyWakeup = listed(link).every(({ id }) => id.startsWith(WAKEUP) === (id === task.id));
  if (isOnlyWakeup && !link.state.turn) control.tell({ subtype: 'interrupt', cancel_loop_wakeups: true });
  await control.call(blockCancelled(link.memory.cancelledSchedules));
  link.step(() => {
    for (const cancelled of alike) unlist(link, cancelled, 'user');
  });
}
