import {
  endProcesses,
  identityOf,
  type OwnProcess,
  ownProcesses,
  treesOf,
  withDescendants,
} from '../../process/trees.ts';
import type { Task } from '../../protocol/tasks.ts';
import type { LiveSession } from '../session/live-session.ts';

const TITLE_LENGTH = 80;
const COMMAND_LENGTH = 2000;
const ID_PREFIX = 'process-';

export type Tree = [OwnProcess, ...OwnProcess[]];

export const leftoverId = (entry: OwnProcess): string => `${ID_PREFIX}${identityOf(entry)}`;

/** Sorts a session's processes into those under its agent, and the trees that are not. */
export function sortProcesses(session: LiveSession, own: OwnProcess[]): { underAgent: OwnProcess[]; strays: Tree[] } {
  const run = session.journal.records.get('run');
  const ofRun = own.filter(({ runId }) => runId === run?.id);
  const agent = ofRun.find(({ pid }) => pid === session.state.pid);
  // While an agent starts or ends, there is no telling what belongs under it.
  const kept = new Set(
    agent
      ? withDescendants(
          ofRun.filter(({ pid }) => pid === agent.parentPid || pid === agent.pid),
          own,
        )
      : ofRun,
  );
  return {
    underAgent: agent ? withDescendants([agent], own).slice(1) : [],
    strays: treesOf(own.filter((entry) => !kept.has(entry))),
  };
}

export function describeLeftover(tree: Tree): Task {
  const [root] = tree;
  // An agent's shell wraps the command in a long preamble, so the program that the shell runs says more.
  const program = tree.find(({ commandLine }) => !/^\S*\b(ba|z|da)?sh -\w*c /.test(commandLine)) ?? root;
  const title = program.commandLine.slice(0, TITLE_LENGTH) || `process ${root.pid}`;
  const command = root.commandLine.slice(0, COMMAND_LENGTH);
  return { id: leftoverId(root), kind: 'process', title, command, startedAt: Date.now() };
}

export async function endLeftover(session: LiveSession, taskId: string): Promise<void> {
  const { owner } = session.context;
  const own = ownProcesses(owner).filter(({ sessionId }) => sessionId === session.id);
  const tree = sortProcesses(session, own).strays.find((stray) => stray.some((entry) => leftoverId(entry) === taskId));
  const members = new Set(tree?.map(identityOf));
  await endOrThrow(owner, (entry) => members.has(identityOf(entry)));
  recordLeftoverEnd(session, taskId, 'user');
}

export async function endOrThrow(owner: string, pick: (entry: OwnProcess) => boolean): Promise<void> {
  const survivors = await endProcesses(owner, pick);
  if (survivors.length > 0) throw new Error(`process ${survivors.map(({ pid }) => pid).join(', ')} would not end`);
}

export function recordLeftoverEnd(
  { journal }: Pick<LiveSession, 'journal'>,
  taskId: string,
  endedBy: 'user' | 'itself',
): void {
  const outcome = endedBy === 'user' ? 'stopped' : 'completed';
  journal.emit({ type: 'task.ended', taskId, outcome, endedBy, wakes: false });
}
