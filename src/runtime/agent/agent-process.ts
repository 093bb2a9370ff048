import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Adapter, Driver } from '../../agents/adapter.ts';
import { parseFrame } from '../../agents/frames.ts';
import { KeeperLine } from '../../process/detached.ts';
import { SpoolReader } from '../../process/spool-reader.ts';
import { endProcesses, identityOf, killIfMarked, ownProcesses, withDescendants } from '../../process/trees.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { agentTasks } from '../../protocol/status.ts';
import type { Context } from '../context.ts';
import { listUnreportedShells } from '../leftovers/unreported-shells.ts';
import type { Journal } from '../session/journal.ts';
import type { Run } from '../session/records.ts';
import { readTail, type TaskOutputs } from '../session/task-output.ts';
import { isStorageFailure, onDisk, STORAGE_RETRY_MS } from '../storage.ts';
import { SessionLink } from './link.ts';
import { closeWhatWasOpen, describeExit } from './process-end.ts';

export interface ProcessOwner {
  context: Context;
  adapter: Adapter;
  journal: Journal;
  outputs: TaskOutputs;
}

export const runFolder = ({ dataDir }: Context, runId: string): string => join(dataDir, 'runs', runId);

/** A session's hold on one detached agent: it turns the spool into events until the agent's end is in the log. */
export class AgentProcess {
  readonly driver: Driver;
  /** Aborts, with the cause, when the agent's end is stored or this runtime lets go of it. */
  readonly closed: AbortSignal;
  lastOutputAt = 0;
  readonly #owner: ProcessOwner;
  readonly #runId: string;
  readonly #line: KeeperLine;
  readonly #link: SessionLink;
  readonly #spool: SpoolReader;
  readonly #closer = new AbortController();
  /** Set while a read waits its turn, or waits for storage to work again. */
  #nextRead: NodeJS.Timeout | undefined;

  /** Connects to the session's present run. The caller must reach `follow` or `end` without awaiting anything else. */
  static async connect(owner: ProcessOwner): Promise<AgentProcess> {
    const { id } = owner.journal.records.get('run') as Run;
    return new AgentProcess(owner, id, await KeeperLine.open(runFolder(owner.context, id)));
  }

  private constructor(owner: ProcessOwner, runId: string, line: KeeperLine) {
    this.#owner = owner;
    this.#runId = runId;
    this.#line = line;
    this.#spool = new SpoolReader(runFolder(owner.context, runId));
    this.closed = this.#closer.signal;
    this.#link = new SessionLink({
      ...owner,
      line,
      closed: this.closed,
      onSecret: () => this.#wipeBatch(),
      onTaskEnd: (id) => this.#keepOutput(id),
      onTurnEnd: () => listUnreportedShells(owner),
    });
    this.driver = owner.adapter.connect(this.#link);
    line.listen(() => this.#nextRead || this.#pump());
  }

  /** True if the keeper went without a word, as it does when the machine goes down. */
  get wasLost(): boolean {
    return !this.#line.isOpen && !this.#line.exit();
  }

  /** Delivers what was posted but perhaps not announced, and reads all that the agent has written so far. */
  follow(): void {
    this.#line.deliver(this.#run.posted);
    this.catchUp();
  }

  catchUp(): void {
    while (this.#readBatch());
  }

  /** Ends the agent and all that still runs under it. Leftovers are spared. */
  async end(reason: NonNullable<Run['ending']>): Promise<void> {
    if (this.closed.aborted) return;
    const { journal, context } = this.#owner;
    const own = ownProcesses(context.owner).filter(({ runId }) => runId === this.#runId);
    const agent = own.filter(({ pid }) => pid === journal.state.pid);
    const under = new Set(withDescendants(agent, own).map(identityOf));
    journal.step(() => {
      Object.assign(journal.records.edit('run') as Run, { ending: reason });
      // The agent reports their ends as it goes, and those are a person's doing.
      for (const { id } of agentTasks(journal.state)) journal.emit({ type: 'task.stopping', taskId: id });
    });
    const closed = once(this.closed, 'abort');
    this.#line.endAgent();
    this.catchUp();
    await closed;
    await endProcesses(context.owner, (entry) => under.has(identityOf(entry)));
  }

  /** Leaves the agent running for the next runtime. */
  letGo(reason = new HoldfastError('unreachable', 'Holdfast is shutting down.')): void {
    clearTimeout(this.#nextRead);
    this.#line.hangUp();
    this.#spool.close();
    this.#owner.context.feed.reportProblem(this, null);
    this.#closer.abort(reason);
  }

  get #run(): Run {
    return this.#owner.journal.records.get('run') as Run;
  }

  #pump(): void {
    this.#nextRead = undefined;
    // One batch at a time, so that a flood from one agent holds up no other.
    if (this.#readBatch()) this.#readIn(0);
  }

  #readIn(delayMs: number): void {
    this.#nextRead ??= setTimeout(() => this.#pump(), delayMs);
  }

  /** Says whether more is waiting. What cannot be stored stays in the spool, and is read again later. */
  #readBatch(): boolean {
    if (this.closed.aborted) return false;
    const { journal, context } = this.#owner;
    try {
      let more = false;
      journal.step(() => {
        const run = journal.records.edit('run') as Run;
        const read = this.#spool.read(run.position, (line, writtenAt) => this.#readLine(line, writtenAt));
        [run.position, more] = [read.position, read.more];
      });
      this.lastOutputAt = Date.now();
      this.#spool.release(this.#run.position);
      if (!more && !this.#line.isOpen) this.#recordEnd();
      context.feed.reportProblem(this, null);
      return more;
    } catch (error) {
      context.feed.reportProblem(this, error);
      this.#readIn(STORAGE_RETRY_MS);
      return false;
    }
  }

  #readLine(line: string | null, writtenAt?: number): void {
    this.#link.writtenAt = writtenAt;
    try {
      const frame = line === null ? this.#noteSkipped() : parseFrame(line);
      if (frame) this.driver.read(frame);
    } catch (error) {
      // A frame that the driver cannot make sense of is skipped. It must never end the session.
      if (isStorageFailure(error)) throw error;
      this.#owner.context.onError(error);
    } finally {
      this.#link.writtenAt = undefined;
    }
  }

  /** During a read, the run's position is still that of the batch's start. */
  #wipeBatch(): void {
    const start = this.#run.position;
    this.#owner.journal.afterwards(() => this.#spool.wipe(start, this.#run.position));
  }

  #noteSkipped(): undefined {
    const text = `One line of the agent's output was over ${LIMITS.frameBytes / 2 ** 20} MiB, and was skipped.`;
    this.#link.emit({ type: 'notice', kind: 'warning', text });
  }

  #recordEnd(): void {
    const { journal, context, adapter } = this.#owner;
    const { pid } = journal.state;
    const exit = this.#line.exit();
    const cause = describeExit(adapter.name, exit);
    journal.step(() => {
      closeWhatWasOpen(this.#link, this.#run.ending, cause);
      journal.records.set('run', null);
    });
    this.letGo(new HoldfastError('agent_failed', cause));
    rmSync(runFolder(context, this.#runId), { recursive: true, force: true });
    // An agent whose keeper was killed cannot be reached, and must not share its conversation with the next one.
    // Its commands are spared, and become leftovers.
    if (!exit && pid !== null) killIfMarked(pid, this.#runId);
  }

  #keepOutput(taskId: string): void {
    const file = this.driver.outputFile?.(taskId);
    const tail = file && readTail(file);
    if (tail && tail.end > 0) onDisk(() => this.#owner.outputs.keep(taskId, tail));
  }
}
