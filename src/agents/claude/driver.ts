import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { HoldfastError } from '../../protocol/errors.ts';
import type { Driver, LaunchContext } from '../adapter.ts';
import { Control } from './control.ts';
import { dispatch, type Readers } from './frames.ts';
import type { ClaudeLink } from './memory.ts';
import { interrupt, sendPrompt } from './prompts.ts';
import { contentReaders } from './read-content.ts';
import { noticeReaders } from './read-notices.ts';
import { outputFileOf, taskReaders } from './read-tasks.ts';
import { turnReaders } from './read-turns.ts';
import { answerRequest, requestReaders } from './requests.ts';
import { rewindFiles } from './rewind.ts';
import { cancelSchedule, noteScheduleListing, refreshSchedules } from './schedules.ts';
import { applySetting, readSettings, reportInForce } from './settings.ts';
import { configFolderOf, start } from './start.ts';

const MOVE_TRIES = 24;
const MOVE_RETRY_MS = 250;

export function connect(link: ClaudeLink): Driver {
  const control = new Control(link);
  let launched: LaunchContext | undefined;
  const turns = turnReaders(link, control);
  const readers: Readers = {
    ...turns,
    ...contentReaders(link),
    ...taskReaders(link),
    ...requestReaders(link),
    ...noticeReaders(link),
    control_response(frame) {
      // A report of the settings quotes the user's files, and their `env` may hold a key.
      if (frame.response.response?.sources) link.wipe();
      noteScheduleListing(link, frame.response.response);
      control.settle(frame);
    },
    result(frame) {
      if (frame.startup_failure_reason === 'resume_target_not_found' && launched) forgetConversation(link, launched);
      turns.result(frame);
    },
  };

  return {
    read: (frame) => dispatch(readers, frame),
    start(context) {
      launched = context;
      return start(link, control, context);
    },
    attached: () => link.step(() => refreshSchedules(link, control)),
    async apply(settings, names) {
      for (const name of names) await applySetting(link, control, settings, name);
      reportInForce(link, await readSettings(control));
    },
    prompt: (prompt) => sendPrompt(link, prompt),
    answer: (request, answer) => answerRequest(link, request, answer),
    interrupt: (scope) => interrupt(link, control, scope),
    async stopTask(task) {
      if (task.kind === 'schedule') await cancelSchedule(link, control, task);
      else await control.call({ subtype: 'stop_task', task_id: task.id });
    },
    moveToBackground: (toolId) => moveToBackground(link, control, toolId),
    outputFile: (taskId) => outputFileOf(link, taskId),
    rewindFiles: (anchor, preview) => rewindFiles(link, control, anchor, preview),
  };
}

/** A command can be moved only once it has run for about two seconds, so a request that comes sooner waits for that. */
async function moveToBackground(link: ClaudeLink, control: Control, toolId: string): Promise<void> {
  for (let tries = 0; tries < MOVE_TRIES && toolId in link.memory.calls; tries++) {
    const answer = await control.call({ subtype: 'background_tasks', tool_use_id: toolId });
    if (z.object({ backgrounded: z.boolean() }).parse(answer).backgrounded) return;
    await sleep(MOVE_RETRY_MS);
  }
  throw new HoldfastError('conflict', 'That command is not running in the foreground.');
}

/** Claude Code deletes old conversations. The session then goes on in a new one, unless it only looked in the wrong place. */
function forgetConversation(link: ClaudeLink, context: LaunchContext): void {
  const { configFolder = configFolderOf(context) } = link.memory.launch;
  if (configFolder !== configFolderOf(context)) return;
  const text = `Claude Code no longer has the conversation ${context.conversation}. The agent goes on without what came before.`;
  link.emit({ type: 'notice', kind: 'warning', text });
  link.emit({ type: 'conversation.changed', conversation: null });
}
