import { Activity, AlarmClock, Bot, Layers, type LucideIcon, SquareTerminal, Unlink } from 'lucide-react';
import type { EndedTask, Task } from '../../protocol/tasks.ts';

export const TASK_KINDS: Record<Task['kind'], { icon: LucideIcon; label: string }> = {
  shell: { icon: SquareTerminal, label: 'Command' },
  monitor: { icon: Activity, label: 'Monitor' },
  subagent: { icon: Bot, label: 'Subagent' },
  workflow: { icon: Layers, label: 'Workflow' },
  schedule: { icon: AlarmClock, label: 'Schedule' },
  process: { icon: Unlink, label: 'Leftover process' },
  other: { icon: Layers, label: 'Task' },
};

export function describeEnd({ outcome, endedBy }: EndedTask): { label: string; tone?: 'danger' | 'warning' } {
  if (outcome === 'lost') return { label: 'Lost with its agent', tone: 'danger' };
  if (outcome === 'failed') return { label: 'Failed', tone: 'danger' };
  if (outcome === 'completed') return { label: 'Finished' };
  return endedBy === 'user' ? { label: 'Stopped by you' } : { label: 'Stopped by the agent', tone: 'warning' };
}
