import { readFile } from 'node:fs/promises';
import type { Input, Output, RuntimeOperationName } from '../protocol/api.ts';
import { HoldfastError } from '../protocol/errors.ts';
import { diffFile, listChanges } from '../workspace/changes.ts';
import type { AgentList } from './agent/agent-list.ts';
import { createSession } from './creating.ts';
import { describeFolder, trustedFolder } from './folders.ts';
import { forkSession } from './history/forking.ts';
import { importConversation, listConversations } from './history/importing.ts';
import { originIn } from './history/origins.ts';
import { rewindFiles } from './history/rewinding.ts';
import { handOver } from './history/terminal.ts';
import { addAttachment, attachmentPath } from './session/attachments.ts';
import type { LiveSession } from './session/live-session.ts';
import { readLog, readTaskOutput } from './session/reading.ts';
import { answerRequest } from './session/requests.ts';
import { contentOf, editMessage, removeMessage, sendMessage, sendMessageNow } from './session/sending.ts';
import { interrupt, stop, stopTask } from './session/stopping.ts';
import type { Sessions } from './sessions.ts';
import { changeSettings, prepare, setPending } from './settings/settings-commands.ts';
import { removeWorktreeOf } from './worktrees.ts';

export type Handlers = {
  [Name in RuntimeOperationName]: (input: Input<Name>) => Output<Name> | Promise<Output<Name>>;
};

/** What each operation does, given input that is already checked. */
export function handlersFor(sessions: Sessions, agents: AgentList): Handlers {
  const { context } = sessions;
  type Action<Given, Result> = (session: LiveSession, input: Given) => Result;

  const query =
    <Given extends { sessionId: string }, Result>(action: Action<Given, Result>) =>
    (input: Given) =>
      action(sessions.get(input.sessionId), input);

  const command = <Given extends { sessionId: string }>(action: Action<Given, unknown>) =>
    query(async (session, input: Given) => {
      await action(session, input);
      return {};
    });

  /** A command that answers with the session as it is afterwards. */
  const change = <Given extends { sessionId: string }>(action: Action<Given, unknown>) =>
    query(async (session, input: Given) => {
      await action(session, input);
      return session.snapshot();
    });

  return {
    listSessions: () => ({ sessions: context.store.sessions() }),
    createSession: async (input) => (await createSession(sessions, input)).snapshot(),
    getSession: query((session) => session.snapshot()),
    updateSession: change(({ journal }, { sessionId, ...labels }) =>
      journal.emit({ type: 'session.updated', change: labels }),
    ),
    deleteSession: command(({ id }) => sessions.delete(id)),
    prepareSession: command(prepare),
    getOffer: query((session) => agents.ofSession(session)),
    changeSettings: change(changeSettings),
    cancelPendingSettings: change((session) => session.inOrder(() => setPending(session, null))),

    sendMessage: query(async (session, input) => ({ id: await sendMessage(session, input) })),
    getMessage: query((session, { messageId }) => ({ text: contentOf(session, messageId).text })),
    editMessage: command((session, { messageId, text }) => editMessage(session, messageId, text)),
    removeMessage: command((session, { messageId }) => removeMessage(session, messageId)),
    sendMessageNow: command((session, { messageId }) => sendMessageNow(session, messageId)),
    addAttachment: query(addAttachment),
    getAttachment: query(async (session, { attachmentId }) => ({
      data: await readFile(attachmentPath(session, attachmentId), 'base64'),
    })),

    interrupt: command(interrupt),
    stop: command(stop),
    answerRequest: command((session, { sessionId, requestId, ...answer }) => answerRequest(session, requestId, answer)),
    listTasks: query(({ state, journal }) => ({
      tasks: state.tasks,
      ended: journal.store.endedTasks().filter(({ id }) => !state.tasks.some((task) => task.id === id)),
    })),
    stopTask: command((session, { taskId }) => stopTask(session, taskId)),
    getTaskOutput: query((session, { taskId, after }) => readTaskOutput(session, taskId, after)),
    moveToBackground: command((session, { toolId }) => {
      const move = session.process?.driver.moveToBackground?.(toolId);
      if (!move)
        throw new HoldfastError('unsupported', 'This session has no command that can be moved to the background.');
      return session.answerTo('the request', move);
    }),

    listTurns: query(({ journal: { store } }, { before, messageId }) => ({
      turns: messageId ? store.turns.ofMessage(messageId) : store.turns.page(before),
    })),
    getLog: query(readLog),
    exportSession: query(async (session, input) =>
      (await import('./history/exporting.ts')).exportSession(session, input),
    ),
    search: async ({ q }) => ({ results: await context.store.index.search(q) }),
    forkSession: query(async (session, input) => (await forkSession(sessions, session, input)).snapshot()),
    rewindFiles: query(rewindFiles),
    getTerminalCommand: query(async (session) => ({ command: await handOver(session) })),
    listConversations: async () => ({ conversations: await listConversations(context) }),
    importConversation: async (input) => (await importConversation(sessions, input)).snapshot(),

    getChanges: query(async (session) => listChanges(session.settings.cwd, await originIn(session))),
    getDiff: query(async (session, { path, oldPath }) =>
      diffFile(session.settings.cwd, await originIn(session), path, oldPath),
    ),
    findFiles: query(async ({ settings }, { q }) => {
      const { findFiles } = await import('../workspace/files.ts');
      return { paths: await findFiles(settings.cwd, q) };
    }),
    removeWorktree: change((session, { force }) => removeWorktreeOf(sessions, session, force)),

    getFolder: ({ path }) => describeFolder(context, path),
    trustFolder: ({ path }) => {
      trustedFolder(context, path, true);
      return {};
    },
    listAgents: async (input) => ({ agents: await agents.all(input) }),
  };
}
