import { setTimeout as sleep } from 'node:timers/promises';
import { type Marker, parseMarker } from './marker.ts';
import { type ProcessEntry, platform } from './platform.ts';

const GRACE_MS = 2000;
const GIVE_UP_MS = 7000;
const LOOK_EVERY_MS = 20;

export type OwnProcess = ProcessEntry & Marker;

/** Every live process that was started under the data folder that `owner` stands for. */
export function ownProcesses(owner: string, unmarked = new Set<number>()): OwnProcess[] {
  return platform.markedProcesses(unmarked).flatMap((entry) => {
    const marker = parseMarker(entry.marker);
    return marker?.owner === owner && entry.pid !== process.pid ? { ...entry, ...marker } : [];
  });
}

export const identityOf = ({ pid, birth }: ProcessEntry): string => `${pid}-${birth.replaceAll(/\W/g, '')}`;

export const isAlive = (entry: ProcessEntry): boolean => platform.markedProcess(entry.pid)?.birth === entry.birth;

/** `roots` and all that descend from them. */
export function withDescendants(roots: OwnProcess[], among: OwnProcess[]): OwnProcess[] {
  const children = new Map<number, OwnProcess[]>();
  for (const entry of among) children.get(entry.parentPid)?.push(entry) ?? children.set(entry.parentPid, [entry]);
  const tree = new Set(roots);
  for (const { pid } of tree) for (const child of children.get(pid) ?? []) tree.add(child);
  return [...tree];
}

/** Sorts processes into trees, each led by its first root. The orphans of one pipeline share a group, so make one tree. */
export function treesOf(processes: OwnProcess[]): [OwnProcess, ...OwnProcess[]][] {
  const pids = new Set(processes.map(({ pid }) => pid));
  const groups = new Map<number, OwnProcess[]>();
  for (const root of processes.filter(({ parentPid }) => !pids.has(parentPid))) {
    groups.get(root.groupId)?.push(root) ?? groups.set(root.groupId, [root]);
  }
  return [...groups.values()].map((roots) => withDescendants(roots, processes) as [OwnProcess, ...OwnProcess[]]);
}

/**
 * Ends the processes that `pick` chooses, and whatever they start meanwhile: politely at first, then by force.
 * Each is signalled straight after its marker was read. Gives those that would not end.
 */
export async function endProcesses(owner: string, pick: (entry: OwnProcess) => boolean): Promise<OwnProcess[]> {
  const began = performance.now();
  const unmarked = new Set<number>();
  const asked = new Set<string>();
  for (;;) {
    const all = ownProcesses(owner, unmarked);
    const doomed = withDescendants(
      all.filter((entry) => asked.has(identityOf(entry)) || pick(entry)),
      all,
    );
    const waited = performance.now() - began;
    if (doomed.length === 0 || waited > GIVE_UP_MS) return doomed;
    for (const entry of doomed) {
      if (waited > GRACE_MS) signal(entry.pid, 'SIGKILL');
      else if (!asked.has(identityOf(entry))) signal(entry.pid, 'SIGTERM');
      asked.add(identityOf(entry));
    }
    await sleep(LOOK_EVERY_MS);
  }
}

export function killIfMarked(pid: number, runId: string): void {
  if (parseMarker(platform.markedProcess(pid)?.marker)?.runId === runId) signal(pid, 'SIGKILL');
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It ended first, or is not ours to end; the next look tells which.
  }
}
