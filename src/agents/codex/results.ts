// Works out which results of tasks the model has heard with no help, so that each reaches it once.
import * as z from 'zod';
import { type Codex, type Result, subagentOf } from './memory.ts';

export const RELEASE = 'release';

/** Bounds the memory of a long turn. Codex keeps 64 commands, and then drops results that nobody has collected. */
const COMMANDS_AWAITED = 32;

const releasedSchema = z.object({ terminated: z.boolean() });

/** The results that are the main agent's to hear, which leaves out those that a running subagent may still hear. */
export const mainResults = ({ link }: Codex): Result[] =>
  link.memory.results.filter(({ unaided }) => !unaided || !subagentOf(link, unaided.threadId));

export const resultsIn = ({ link }: Codex, threadId: string): Result[] =>
  link.memory.results.filter(({ unaided }) => unaided?.threadId === threadId);

export function keepResult(codex: Codex, result: Result): void {
  const { results } = codex.link.memory;
  results.push(result);
  const awaited = results.filter(({ unaided }) => unaided?.processId);
  for (const oldest of awaited.slice(0, -COMMANDS_AWAITED)) stopAwaiting(codex, oldest);
}

/** From here on, a result that the model has not heard is Holdfast's to tell. */
export function stopAwaiting({ rpc }: Codex, result: Result): void {
  const { threadId, processId, repliesNeeded } = result.unaided ?? {};
  result.unaided = undefined;
  if (!processId || repliesNeeded) return;
  // Codex keeps an ended command until the model collects it, so releasing it tells whether the model has.
  result.releasing = true;
  rpc.post(`${RELEASE} ${result.taskId}`, 'thread/backgroundTerminals/terminate', { threadId, processId });
}

export function commandReleased(codex: Codex, taskId: string, answer: unknown): void {
  const result = codex.link.memory.results.find((other) => other.taskId === taskId && other.releasing);
  if (!result) return;
  result.releasing = undefined;
  if (releasedSchema.safeParse(answer).data?.terminated === false) dropHeard(codex, result);
}

export function replyEnded(codex: Codex, threadId: string): void {
  for (const result of resultsIn(codex, threadId)) {
    const { unaided } = result;
    if (unaided?.repliesNeeded && --unaided.repliesNeeded === 0 && !unaided.processId) dropHeard(codex, result);
  }
}

function dropHeard(codex: Codex, heard: Result): void {
  const { link } = codex;
  link.memory.results = link.memory.results.filter((result) => result !== heard);
  const waits = mainResults(codex).some(({ wakes }) => wakes);
  if (!waits && link.state.expecting?.kind === 'wake') link.emit({ type: 'session.settled' });
}
