// An agent that reports no tasks may still keep a command running under itself, which parking it would end.
// Agents give each command a process group of its own, and their helpers (MCP and language servers) none.
import { identityOf, type OwnProcess, ownProcesses, treesOf, withDescendants } from '../../process/trees.ts';
import type { Task } from '../../protocol/tasks.ts';
import type { ProcessOwner } from '../agent/agent-process.ts';
import type { Run } from '../session/records.ts';
import { describeLeftover, endOrThrow, recordLeftoverEnd } from './leftovers.ts';

const ID_PREFIX = 'unreported-';

const shellId = (entry: OwnProcess) => `${ID_PREFIX}${identityOf(entry)}`;

export const isUnreportedShell = ({ id }: Task): boolean => id.startsWith(ID_PREFIX);

/** Call it after the handshake. Whatever runs by then is part of the agent. */
export function noteAgentGroups({ adapter, context, journal }: ProcessOwner): void {
  if (adapter.capabilities.tasks) return;
  const own = ownProcesses(context.owner);
  journal.step(() => {
    const run = journal.records.edit('run') as Run | null;
    if (run) run.agentGroups = own.filter(({ runId }) => runId === run.id).map(({ groupId }) => groupId);
  });
}

function shellsUnderAgent({ journal }: ProcessOwner, own: OwnProcess[]) {
  const { id, agentGroups } = journal.records.get('run') ?? {};
  const agent = own.filter(({ pid, runId }) => pid === journal.state.pid && runId === id);
  const under = agentGroups ? withDescendants(agent, own) : [];
  return treesOf(under.filter(({ groupId }) => !agentGroups?.includes(groupId)));
}

/** Call it in the step that ends a turn, so that the session is not idle for an instant. */
export function listUnreportedShells(owner: ProcessOwner): void {
  if (owner.adapter.capabilities.tasks) return;
  for (const tree of shellsUnderAgent(owner, ownProcesses(owner.context.owner))) {
    owner.journal.emit({
      type: 'task.started',
      task: { ...describeLeftover(tree), id: shellId(tree[0]), kind: 'shell' },
    });
  }
}

/** `own` holds at least the session's processes. The agent is not told of an end, so nothing wakes. */
export function closeEndedShells(owner: ProcessOwner, own: OwnProcess[]): void {
  const living = new Set(own.map(shellId));
  for (const task of owner.journal.state.tasks) {
    if (!isUnreportedShell(task) || living.has(task.id)) continue;
    recordLeftoverEnd(owner, task.id, task.stopping ? 'user' : 'itself');
  }
}

export async function endUnreportedShell(owner: ProcessOwner, taskId: string): Promise<void> {
  await endOrThrow(owner.context.owner, (entry) => shellId(entry) === taskId);
  closeEndedShells(owner, ownProcesses(owner.context.owner));
}
