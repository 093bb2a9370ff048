import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { byId } from '../../protocol/fold.ts';
import type { Task, TaskEnd } from '../../protocol/tasks.ts';
import { endTask } from '../turns.ts';
import type { Readers, TaskEntry } from './frames.ts';
import type { ClaudeLink, Memory } from './memory.ts';

const ENDED_RUNS_KEPT = 100;
const SUMMARY_LENGTH = 2000;

const KINDS = new Map<string | undefined, Task['kind']>([
  ['local_bash', 'shell'],
  ['local_agent', 'subagent'],
  ['remote_agent', 'subagent'],
  ['in_process_teammate', 'subagent'],
  ['local_workflow', 'workflow'],
]);

const OUTCOMES = new Map<string | undefined, TaskEnd['outcome']>([
  ['completed', 'completed'],
  ['failed', 'failed'],
  ['stopped', 'stopped'],
  ['killed', 'stopped'],
]);

type TaskFrames = 'background_tasks_changed' | 'task_started' | 'task_progress' | 'task_updated' | 'task_notification';
type TaskRun = Memory['announced'][number];

const runKey = ({ task_id, run_id }: TaskRun) => `${task_id}/${run_id}`;

/** A task's start and end are each told by several frames, in no promised order. The first one counts. */
export function taskReaders(link: ClaudeLink): Readers<TaskFrames> {
  return {
    background_tasks_changed({ tasks }) {
      const live = tasks.filter(({ ambient }) => !ambient);
      for (const run of link.memory.announced) {
        const task = byId(link.state.tasks, run.task_id);
        if (task && !live.some(({ task_id }) => task_id === task.id))
          end(link, run, task.stopping ? 'stopped' : 'completed');
      }
      link.memory.announced = live.map(({ task_id, run_id }) => ({ task_id, run_id }));
      for (const entry of live) {
        if (!byId(link.state.tasks, entry.task_id))
          list(link, entry, link.memory.foreground[entry.task_id] ?? likelyCall(link, entry));
      }
    },

    task_started(frame) {
      const { task_id: taskId, tool_use_id: toolId, ambient, is_backgrounded } = frame;
      const listed = byId(link.state.tasks, taskId);
      if (listed && toolId && listed.toolId !== toolId) {
        link.emit({ type: 'task.updated', taskId, change: fromCall(link, frame, toolId, listed.startedAt) });
      } else if (is_backgrounded && !ambient) list(link, frame, toolId);
      else if (toolId && !listed) link.memory.foreground[taskId] = toolId;
    },

    task_progress({ task_id: taskId, description, summary }) {
      if (byId(link.state.tasks, taskId))
        link.emit({ type: 'task.updated', taskId, change: { progress: summary ?? description } });
    },

    task_updated(frame) {
      const { status, description: title, error } = frame.patch;
      const outcome = OUTCOMES.get(status);
      if (outcome) end(link, frame, outcome, error);
      else if (title) link.emit({ type: 'task.updated', taskId: frame.task_id, change: { title } });
    },

    task_notification(frame) {
      if (frame.output_file && byId(link.state.tasks, frame.task_id))
        link.memory.outputFiles[frame.task_id] = frame.output_file;
      end(link, frame, OUTCOMES.get(frame.status) ?? 'completed', frame.summary);
    },
  };
}

/** The set names no tool call. One with the same label is taken, until `task_started` says for sure. */
function likelyCall({ memory, state }: ClaudeLink, { description }: TaskEntry): string | undefined {
  const isFree = (id: string) => !state.tasks.some(({ toolId }) => toolId === id);
  return Object.entries(memory.calls).find(([id, { label }]) => label === description && isFree(id))?.[0];
}

function fromCall({ memory }: ClaudeLink, { task_type }: TaskEntry, toolId: string | undefined, startedAt: number) {
  const call = memory.calls[toolId ?? ''];
  const kind = call?.name === 'Monitor' ? 'monitor' : (KINDS.get(task_type) ?? 'other');
  const timeoutMs = kind === 'shell' ? (call?.timeoutMs ?? memory.launch.shellTimeoutMs) : undefined;
  return { kind, toolId, command: call?.command, deadline: timeoutMs && startedAt + timeoutMs } satisfies Partial<Task>;
}

function list(link: ClaudeLink, entry: TaskEntry, toolId: string | undefined): void {
  const { task_id: id, description: title, parent_task_id: parentId } = entry;
  if (link.memory.endedRuns.includes(runKey(entry))) return;
  delete link.memory.foreground[id];
  const startedAt = entry.start_time ?? link.now;
  link.emit({
    type: 'task.started',
    task: { id, title, startedAt, parentId, ...fromCall(link, entry, toolId, startedAt) },
  });
}

function end(link: ClaudeLink, run: TaskRun, outcome: TaskEnd['outcome'], fullSummary?: string): void {
  const { memory, state } = link;
  const taskId = run.task_id;
  const summary = fullSummary?.slice(0, SUMMARY_LENGTH);
  const isLate = memory.endedRuns.includes(runKey(run));
  const ended = byId(state.endedTasks, taskId);
  if (ended && ended.outcome !== 'lost') {
    const endedBy = outcome === 'stopped' && ended.endedBy === 'itself' ? 'agent' : ended.endedBy;
    link.emit({ type: 'task.updated', taskId, change: { outcome, endedBy, summary: summary ?? ended.summary } });
  }
  // A subagent can be resumed under the same id. A late word about its last run must not end this one.
  if (isLate) return;
  endTask(link, taskId, outcome, summary);
  memory.endedRuns = [...memory.endedRuns, runKey(run)].slice(-ENDED_RUNS_KEPT);
  delete memory.foreground[taskId];
  delete memory.outputFiles[taskId];
}

/** The result of the call that started a task says where its output goes, and how long a monitor may last. */
export function noteTaskResult(link: ClaudeLink, toolId: string, result: Record<string, unknown> = {}): void {
  const task = link.state.tasks.find((candidate) => candidate.toolId === toolId);
  if (!task) return;
  if (typeof result.backgroundOutputPath === 'string') link.memory.outputFiles[task.id] = result.backgroundOutputPath;
  if (task.kind === 'monitor' && typeof result.timeoutMs === 'number' && result.timeoutMs > 0) {
    link.emit({ type: 'task.updated', taskId: task.id, change: { deadline: task.startedAt + result.timeoutMs } });
  }
}

/** Nothing names the file of a monitor, or of a subagent's command, before it ends. Those are looked for. */
export function outputFileOf({ memory, state }: ClaudeLink, taskId: string): string | undefined {
  // A subagent's file is its raw transcript.
  if ((byId(state.tasks, taskId) ?? byId(state.endedTasks, taskId))?.kind === 'subagent') return undefined;
  const named = memory.outputFiles[taskId];
  const root = join(memory.launch.tempFolder ?? '/tmp', `claude-${process.getuid?.()}`);
  if (named || !existsSync(root)) return named;
  return readdirSync(root)
    .flatMap((project) => memory.conversations.map((id) => join(root, project, id, 'tasks', `${taskId}.output`)))
    .find((path) => existsSync(path));
}
