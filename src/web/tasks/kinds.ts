import { Activity, AlarmClock, Bot, Layers, type LucideIcon, SquareTerminal, Unlink } from 'lucide-react';
import type { Task, TaskEnd } from '../../protocol/tasks.ts';

export const TASK_KINDS: Record<Task['kind'], { icon: LucideIcon; label: string }> = {
  shell: { icon: SquareTerminal, label: 'Command' },
  monitor: { icon: Activity, label: 'Monitor' },
  subagent: { icon: Bot, label: 'Subagent' },
  workflow: { icon: Layers, label: 'Workflow' },
  schedule: { icon: AlarmClock, label: 'Schedule' },
  process: { icon: Unlink, label: 'Leftover process' },
  other: { icon: Layers, label: 'Task' },
};

export function toneOfEnd({ outcome, endedBy }: Partial<TaskEnd>): 'danger' | 'warning' | undefined {
  if (outcome === 'stopped') return endedBy === 'user' ? undefined : 'warning';
  return outcome === 'completed' ? undefined : 'danger';
}
