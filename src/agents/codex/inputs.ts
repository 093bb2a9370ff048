import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Prompt } from '../adapter.ts';
import type { RpcMessage } from '../json-rpc.ts';
import { endTurn } from '../turns.ts';
import type { CodexTurn } from './items.ts';
import { type Codex, type Result, threadOf } from './memory.ts';
import { commandReleased, mainResults, RELEASE } from './results.ts';

// What goes to the main agent: a person's messages, and the results of its tasks.

const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
/** Keeps an input well inside Codex's limit of a million characters. The rest go with the next one. */
const RESULTS_AN_INPUT = 16;
const WITHDRAWN = 'The reply ended before the agent took it.';

const acceptedSchema = z.object({ turn: z.object({ id: z.string() }) });

export const textInput = (text: string) => ({ type: 'text', text });

/** `turn/start` joins the running turn if there is one, so nothing races with that turn's end. */
function send({ link, rpc }: Codex, inputId: string, results: Result[], parts: object[]): void {
  for (const result of results) result.inputId = inputId;
  link.memory.inputs[inputId] = null;
  const input = [...results.map(({ report }) => textInput(report)), ...parts];
  rpc.post(`input ${inputId}`, 'turn/start', { threadId: link.memory.mainThread, clientUserMessageId: inputId, input });
}

export function sendPrompt(codex: Codex, { messageId, text, attachments }: Prompt): void {
  const files = attachments.map(({ name, mediaType, path }) =>
    IMAGE_TYPES.includes(mediaType)
      ? { type: 'localImage', path }
      : textInput(`The attached file ${name} is at ${path}`),
  );
  const quiet = mainResults(codex).filter(({ wakes, inputId }) => !wakes && !inputId);
  send(codex, messageId, quiet.slice(0, RESULTS_AN_INPUT), text ? [...files, textInput(text)] : files);
}

/** Starts a turn for the results that wait, if the agent is free. Call it whenever either may have changed. */
export function wake(codex: Codex): void {
  const { state, memory } = codex.link;
  const isBusy = state.turn || Object.keys(memory.inputs).length > 0;
  if (isBusy || memory.results.some(({ releasing }) => releasing)) return;
  const results = mainResults(codex)
    .toSorted((a, b) => Number(b.wakes) - Number(a.wakes))
    .slice(0, RESULTS_AN_INPUT);
  const taskIds = results.filter(({ wakes }) => wakes).map(({ taskId }) => taskId);
  if (taskIds.length === 0) return;
  // The turn opens now, so that a queued message waits for one of its own.
  codex.link.emit({ type: 'turn.started', turnId: randomUUID(), cause: 'task', taskIds });
  send(codex, randomUUID(), results, []);
}

/** The results that wait will go with the next message instead. */
export function cancelWake({ link }: Codex): void {
  link.step(() => {
    for (const result of link.memory.results) result.wakes = false;
  });
}

export function inputTaken({ link }: Codex, inputId: string): void {
  delete link.memory.inputs[inputId];
  link.memory.results = link.memory.results.filter((result) => result.inputId !== inputId);
  if (link.state.messages.some(({ id }) => id === inputId)) link.taken(inputId);
}

/** Results are sent again after an interrupt. After a refusal, which would repeat, they wait for the next message. */
function takeBack({ link }: Codex, inputId: string, refusal?: string): void {
  delete link.memory.inputs[inputId];
  link.emit({ type: 'message.held', messageId: inputId, reason: refusal ?? WITHDRAWN });
  for (const result of link.memory.results.filter((result) => result.inputId === inputId)) {
    result.inputId = undefined;
    result.wakes &&= refusal === undefined;
  }
}

/** Codex drops the inputs that a turn had not taken when it ended. */
export function settleInputs(codex: Codex, turn: CodexTurn): void {
  const { memory } = codex.link;
  memory.lastEndedTurn = turn.id;
  const refusal = turn.status === 'interrupted' ? undefined : (turn.error?.message ?? WITHDRAWN);
  for (const [inputId, turnId] of Object.entries(memory.inputs))
    if (turnId === turn.id) takeBack(codex, inputId, refusal);
}

/** Reads the answer to a request that was posted here, perhaps by an earlier Holdfast. */
export function readResponse(codex: Codex, { id, result, error }: Extract<RpcMessage, { kind: 'response' }>): void {
  const { link } = codex;
  const [purpose, subject = ''] = id.split(' ');
  if (purpose === RELEASE) commandReleased(codex, subject, result);
  if (purpose !== 'input' || !(subject in link.memory.inputs)) return;

  const turnId = acceptedSchema.safeParse(result).data?.turn.id;
  if (turnId && turnId !== link.memory.lastEndedTurn) link.memory.inputs[subject] = turnId;
  else takeBack(codex, subject, error?.message);
  if (error && !threadOf(link, link.memory.mainThread).turnId) {
    endTurn(link, { status: 'failed', error: { code: 'agent_failed', message: error.message } });
  }
}
