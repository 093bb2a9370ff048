import { platform } from '../../process/platform.ts';
import { type OwnProcess, withDescendants } from '../../process/trees.ts';
import type { Task } from '../../protocol/tasks.ts';
import type { LiveSession } from '../session/live-session.ts';
import { leftoverId, type Tree } from './leftovers.ts';

/** Shells requote a command, so only its letters and digits are compared. */
const essence = (command: string) => command.replaceAll(/[^\p{L}\p{N}]/gu, '');

/** The processes of each task. Agents do not name them, so a command's are found by its command line. */
export function processesByTask(tasks: Task[], underAgent: OwnProcess[], strays: Tree[]): Map<string, OwnProcess[]> {
  const found = new Map<string, OwnProcess[]>();
  const unclaimed = new Map(underAgent.map((entry) => [entry, essence(entry.commandLine)]));
  // Longest first, since one command may contain another.
  for (const { id, kind, command = '' } of tasks.toSorted(
    (one, other) => (other.command?.length ?? 0) - (one.command?.length ?? 0),
  )) {
    const sought = essence(command);
    const root =
      kind === 'process' || !sought ? undefined : [...unclaimed].find(([, line]) => line.includes(sought))?.[0];
    const tree = root
      ? withDescendants([root], underAgent)
      : strays.find((stray) => stray.some((entry) => leftoverId(entry) === id));
    for (const entry of tree ?? []) unclaimed.delete(entry);
    found.set(id, tree ?? []);
  }
  return found;
}

/** Brings the ports on each session's rows up to date. */
export function updatePorts(bySession: Map<LiveSession, Map<string, OwnProcess[]>>): void {
  const all = [...bySession.values()].flatMap((byTask) => [...byTask.values()].flat());
  const portsByPid = platform.listeningPorts(all.map(({ pid }) => pid));
  for (const [{ journal }, byTask] of bySession) {
    for (const { id, ports: listed = [] } of journal.state.tasks) {
      const ports = [...new Set(byTask.get(id)?.flatMap(({ pid }) => portsByPid.get(pid) ?? []))].sort((a, b) => a - b);
      if (ports.join() !== listed.join()) journal.emit({ type: 'task.updated', taskId: id, change: { ports } });
    }
  }
}
