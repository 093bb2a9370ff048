import { isAlive, type OwnProcess, ownProcesses } from '../../process/trees.ts';
import { hasWork } from '../../protocol/status.ts';
import type { Context } from '../context.ts';
import type { LiveSession } from '../session/live-session.ts';
import { describeLeftover, leftoverId, recordLeftoverEnd, sortProcesses, type Tree } from './leftovers.ts';
import { processesByTask, updatePorts } from './ports.ts';
import { closeEndedShells } from './unreported-shells.ts';

const LOOK_EVERY_MS = 1000;
/** Looks that follow the last activity: one to find a leftover, one to confirm it, and one for its ports. */
const LOOKS_AFTER_ACTIVITY = 3;

export interface WatchedSessions {
  loaded(): Iterable<LiveSession>;
  find(id: string): LiveSession | undefined;
}

/**
 * Lists leftovers, and the ports of tasks. It looks at the machine's processes only while some agent works and just
 * after. With only leftovers left it checks that those still live, and with none it holds no timer.
 */
export class ProcessWatcher {
  readonly #context: Context;
  readonly #sessions: WatchedSessions;
  readonly #unmarked = new Set<number>();
  /** Everything that stood outside its agent at the last look, by the id that its row would have. */
  #strays = new Map<string, OwnProcess>();
  #looksLeft = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(context: Context, sessions: WatchedSessions) {
    this.#context = context;
    this.#sessions = sessions;
  }

  noteActivity(): void {
    this.#looksLeft = LOOKS_AFTER_ACTIVITY;
    this.#timer ??= setInterval(() => this.#tick(), LOOK_EVERY_MS).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #tick(): void {
    try {
      const works = this.#context.pool.holders.some(({ state }) => hasWork(state) && !onlySleeps(state));
      if (works || ![...this.#strays.values()].every(isAlive)) this.#looksLeft = LOOKS_AFTER_ACTIVITY;
      if (this.#looksLeft > 0) {
        this.#look();
        this.#looksLeft--;
        this.#context.feed.reportProblem(this, null);
        return;
      }
      // Unwatched, a pid may pass to another process.
      this.#unmarked.clear();
      if (this.#strays.size === 0) this.stop();
    } catch (error) {
      this.#context.feed.reportProblem(this, error);
    }
  }

  #look(): void {
    const bySession = new Map<string, OwnProcess[]>();
    for (const { id, state } of this.#sessions.loaded()) if (state.tasks.length > 0) bySession.set(id, []);
    for (const entry of ownProcesses(this.#context.owner, this.#unmarked)) {
      bySession.get(entry.sessionId)?.push(entry) ?? bySession.set(entry.sessionId, [entry]);
    }
    const seen: OwnProcess[] = [];
    const ofTasks = new Map<LiveSession, Map<string, OwnProcess[]>>();
    for (const [sessionId, own] of bySession) {
      const session = this.#sessions.find(sessionId);
      if (!session || session.ended.aborted) continue;
      const { underAgent, strays } = sortProcesses(session, own);
      session.journal.step(() => {
        this.#updateRows(session, strays);
        closeEndedShells(session, own);
      });
      ofTasks.set(session, processesByTask(session.state.tasks, underAgent, strays));
      seen.push(...strays.map(([root]) => root));
    }
    this.#strays = new Map(seen.map((root) => [leftoverId(root), root]));
    updatePorts(ofTasks);
  }

  #updateRows(session: LiveSession, strays: Tree[]): void {
    const rows = session.state.tasks.filter(({ kind }) => kind === 'process');
    const living = new Set(strays.flat().map(leftoverId));
    for (const { id, stopping } of rows)
      if (!living.has(id)) recordLeftoverEnd(session, id, stopping ? 'user' : 'itself');
    for (const tree of strays) {
      const isListed = tree.some((entry) => rows.some(({ id }) => id === leftoverId(entry)));
      const isSecondLook = this.#strays.has(leftoverId(tree[0]));
      if (!isListed && isSecondLook) session.journal.emit({ type: 'task.started', task: describeLeftover(tree) });
    }
  }
}

/** A session that only waits for a schedule runs nothing. */
const onlySleeps = ({ turn, tasks }: LiveSession['state']) =>
  !turn && tasks.every(({ kind }) => kind === 'schedule' || kind === 'process');
