// All that differs between Linux and macOS.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { MARKER_VARIABLE } from './marker.ts';

export interface ProcessEntry {
  pid: number;
  parentPid: number;
  groupId: number;
  /** Tells this process from a later one with the same pid. */
  birth: string;
  marker: string;
  commandLine: string;
}

interface Platform {
  /** The live processes that carry any marker. `unmarked` remembers the others, to skip them next time. */
  markedProcesses(unmarked: Set<number>): ProcessEntry[];
  /** One process, if it lives and carries a marker. */
  markedProcess(pid: number): ProcessEntry | undefined;
  /** False also for a process that has ended but was not yet collected by its parent. */
  isRunning(pid: number): boolean;
  /** Give all the pids of interest in one call. */
  listeningPorts(pids: number[]): Map<number, number[]>;
}

/** A process may end, or belong to someone else, at any point in a look at it. */
function orNothing<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const readProc = (path: string) => orNothing(() => readFileSync(`/proc/${path}`, 'utf8')) ?? '';
const TCP_LISTEN = '0A';

const linux: Platform = {
  markedProcesses(unmarked) {
    const pids = new Set(readdirSync('/proc').map(Number).filter(Boolean));
    for (const pid of unmarked) if (!pids.delete(pid)) unmarked.delete(pid);
    return [...pids].flatMap((pid) => {
      const entry = linux.markedProcess(pid);
      // A process shows no environment for an instant while it replaces its program.
      if (!entry && !isBetweenPrograms(pid)) unmarked.add(pid);
      return entry ?? [];
    });
  },

  markedProcess(pid) {
    const prefix = `${MARKER_VARIABLE}=`;
    const variable = readProc(`${pid}/environ`)
      .split('\0')
      .find((entry) => entry.startsWith(prefix));
    if (!variable) return undefined;
    const [, parentPid, groupId, ...rest] = statFields(pid);
    const birth = rest[16];
    if (!birth) return undefined;
    const commandLine = readProc(`${pid}/cmdline`).replaceAll('\0', ' ').trim();
    const marker = variable.slice(prefix.length);
    return { pid, parentPid: Number(parentPid), groupId: Number(groupId), birth, marker, commandLine };
  },

  isRunning: (pid) => /^[^ZX]/.test(statFields(pid)[0] ?? ''),

  listeningPorts(pids) {
    const socketsOf = (pid: number) =>
      (orNothing(() => readdirSync(`/proc/${pid}/fd`)) ?? []).flatMap(
        (fd) => /^socket:\[(\d+)/.exec(orNothing(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? '')?.[1] ?? [],
      );
    const holders = pids.map((pid) => [pid, socketsOf(pid)] as const);
    const sockets = holders.flatMap(([, ids]) => ids);
    const table = sockets.every((id) => knownSockets.get(id)?.isSure) ? undefined : readListeners();
    knownSockets = new Map(
      sockets.map((id) => {
        const known = knownSockets.get(id);
        return [id, known && !table ? known : { port: table?.get(id), isSure: known !== undefined }];
      }),
    );
    return new Map(holders.map(([pid, ids]) => [pid, ids.flatMap((id) => knownSockets.get(id)?.port ?? [])]));
  },
};

/**
 * The kernel takes 10 ms to write its table of sockets, so that is read only for a new socket: twice, since at the
 * first look it may not be listening yet.
 */
let knownSockets = new Map<string, { port?: number; isSure: boolean }>();

function readListeners(): Map<string | undefined, number> {
  const portBySocket = new Map<string | undefined, number>();
  for (const row of (readProc('net/tcp') + readProc('net/tcp6')).split('\n')) {
    const [, address = '', , state, ...rest] = row.trim().split(/\s+/);
    if (state === TCP_LISTEN) portBySocket.set(rest[5], Number.parseInt(address.slice(-4), 16));
  }
  return portBySocket;
}

/** The fields of /proc/PID/stat from the third on. The second, the program's name, may hold any text. */
function statFields(pid: number): string[] {
  const stat = readProc(`${pid}/stat`);
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function isBetweenPrograms(pid: number): boolean {
  const [state, parentPid] = statFields(pid);
  const isKernelThread = Number(parentPid) <= 2 && parentPid !== '1';
  return state !== 'Z' && !isKernelThread && readProc(`${pid}/cmdline`) === '';
}

const run = (command: string, args: string[]) => {
  const options = { encoding: 'utf8', maxBuffer: 256 * 1024 * 1024, env: { LC_ALL: 'C' }, stdio: 'pipe' } as const;
  try {
    return execFileSync(command, args, options);
  } catch (error) {
    // Both ps and lsof exit with 1 when they find only part of what was asked.
    return (error as { stdout?: string }).stdout ?? '';
  }
};

function markedByPs(selection: string[]): ProcessEntry[] {
  const rows = (flags: string[]) =>
    run('/bin/ps', [...selection, ...flags, '-ww', '-o', 'pid=,ppid=,pgid=,lstart=,command='])
      .split('\n')
      .flatMap((row) => {
        const [, pid, parentPid, groupId, birth = '', commandLine = ''] =
          /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(.{24})\s+(.*)$/.exec(row) ?? [];
        return pid
          ? { pid: Number(pid), parentPid: Number(parentPid), groupId: Number(groupId), birth, commandLine }
          : [];
      });
  // With -E the environment follows the command. Only that part counts: an argument may name a marker too.
  const withEnvironment = new Map(rows(['-E']).map(({ pid, commandLine }) => [pid, commandLine]));
  return rows([]).flatMap((entry) => {
    const environment = withEnvironment.get(entry.pid)?.slice(entry.commandLine.length) ?? '';
    const marker = new RegExp(` ${MARKER_VARIABLE}=(\\S+)`).exec(environment)?.[1];
    return marker ? { ...entry, marker } : [];
  });
}

const macos: Platform = {
  markedProcesses: () => markedByPs(['-x']),
  markedProcess: (pid) => markedByPs(['-p', String(pid)])[0],
  isRunning: (pid) => /^[^Z]/.test(run('/bin/ps', ['-o', 'stat=', '-p', String(pid)]).trim()),

  listeningPorts(pids) {
    const ports = new Map<number, number[]>();
    if (pids.length === 0) return ports;
    let current: number[] = [];
    for (const field of run('/usr/sbin/lsof', ['-anP', '-iTCP', '-sTCP:LISTEN', '-Fn', '-p', pids.join()]).split(
      '\n',
    )) {
      if (field.startsWith('p')) {
        current = [];
        ports.set(Number(field.slice(1)), current);
      } else if (field.startsWith('n')) current.push(Number(field.slice(field.lastIndexOf(':') + 1)));
    }
    return ports;
  },
};

export const platform: Platform = process.platform === 'darwin' ? macos : linux;
