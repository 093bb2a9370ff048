import * as z from 'zod';
import { agentInfoSchema, conversationSchema } from './agents.ts';
import { eventSchema } from './events.ts';
import { LIMITS } from './limits.ts';
import { attachmentSchema } from './messages.ts';
import { answerSchema } from './requests.ts';
import type { ROUTES } from './routes.ts';
import { sessionSchema } from './session.ts';
import { settingsPatchSchema } from './settings.ts';
import { endedTaskSchema, taskSchema } from './tasks.ts';
import { turnSchema } from './turns.ts';
import { hostSchema } from './updates.ts';
import { changesSchema, diffSchema, folderSchema, rewindSchema, searchResultSchema } from './workspace.ts';

const operation = <Shape extends z.ZodRawShape, Output extends z.ZodType>(
  summary: string,
  input: Shape,
  output: Output,
) => ({ summary, input: z.strictObject(input), output });

const id = z.string().min(1).max(500);
const path = z
  .string()
  .min(1)
  .max(4096)
  .regex(/^[^\0]*$/, 'must not contain a NUL character');
const flag = z.boolean().optional();
const eventId = z.int().min(0).optional();
const done = z.object({});

const session = { sessionId: id };
const message = { ...session, messageId: id };
const task = { ...session, taskId: id };
/** The machine to ask; absent for this one. */
const host = id.optional();
/** The agent's whole environment, in place of the server's. Credentials in it are never stored. */
const environment = z.record(z.string(), z.string()).optional();
const title = z.string().trim().min(1).max(500).optional();

/** What a runtime does. The library, the routes, the client and the OpenAPI document all come from this. */
export const runtimeOperations = {
  listSessions: operation('List sessions, newest first', {}, z.object({ sessions: z.array(sessionSchema) })),
  createSession: operation(
    'Create a session; `trust` trusts its folder from then on, and `worktree` starts it in a new git worktree',
    { host, agent: id, settings: settingsPatchSchema, trust: flag, worktree: flag, title, environment },
    sessionSchema,
  ),
  getSession: operation('Get a session', session, sessionSchema),
  updateSession: operation(
    'Rename a session, archive it, or mark it as read',
    { ...session, title, archived: flag, unread: flag },
    sessionSchema,
  ),
  deleteSession: operation('Delete a session, ending its agent, tasks and leftovers', session, done),
  prepareSession: operation('Start its process ahead of a message, if a slot is free', session, done),
  getOffer: operation('Get its agent, with the models, modes and commands on offer here', session, agentInfoSchema),
  changeSettings: operation(
    'Change settings; all of the change applies, or none',
    { ...session, settings: settingsPatchSchema, ifWorkRuns: z.enum(['refuse', 'defer', 'stop']).optional() },
    sessionSchema,
  ),
  cancelPendingSettings: operation('Drop the change that waits for the work to end', session, sessionSchema),

  sendMessage: operation(
    'Send a message; the same `id` again does nothing more',
    {
      ...session,
      text: z.string(),
      id: z.guid().optional(),
      settings: settingsPatchSchema.optional(),
      delivery: z.enum(['queue', 'steer']).optional(),
      attachments: z.array(attachmentSchema).max(LIMITS.attachmentsPerMessage).optional(),
      /** Keeps it queued until this time. */
      sendAt: z.number().optional(),
      environment,
    },
    z.object({ id: z.string() }),
  ),
  getMessage: operation('Get the whole text of a waiting message', message, z.object({ text: z.string() })),
  editMessage: operation('Replace the text of a queued or held message', { ...message, text: z.string() }, done),
  removeMessage: operation('Remove a queued or held message', message, done),
  sendMessageNow: operation('Send a queued or held message, into the running turn if there is one', message, done),
  addAttachment: operation(
    'Store a file, given as base64, for a message to carry',
    { ...session, name: path, mediaType: z.string().max(200), data: z.string() },
    attachmentSchema,
  ),
  getAttachment: operation(
    'Get an attachment as base64',
    { ...session, attachmentId: z.uuid() },
    z.object({ data: z.string() }),
  ),

  interrupt: operation('End the reply; tasks go on', session, done),
  stop: operation('End the reply and every task; leftovers stay', session, done),
  answerRequest: operation(
    'Answer an approval, a question or a plan',
    { ...session, requestId: id, ...answerSchema.shape },
    done,
  ),
  listTasks: operation(
    'List live tasks, and the last 200 that ended',
    session,
    z.object({ tasks: z.array(taskSchema), ended: z.array(endedTaskSchema) }),
  ),
  stopTask: operation('Stop one task', task, done),
  getTaskOutput: operation(
    "Get the tail of a task's output; with `after` (an earlier `end`), only what is new",
    { ...task, after: eventId },
    z.object({ text: z.string(), end: z.number() }),
  ),
  moveToBackground: operation('Move a running command to the background', { ...session, toolId: id }, done),

  listTurns: operation(
    'List the latest 50 turns, oldest first; or those before a turn; or the one that took a message',
    { ...session, before: id.optional(), messageId: id.optional() },
    z.object({ turns: z.array(turnSchema) }),
  ),
  getLog: operation(
    "Get a page of events with adjacent text joined: the latest, or next to an id; `taskId` picks one subagent's",
    { ...session, before: eventId, after: eventId, taskId: id.optional() },
    /** `next` continues in the same direction, and is null at the end. Joined text has the id of its last part. */
    z.object({ events: z.array(eventSchema), next: z.number().nullable() }),
  ),
  exportSession: operation(
    'Export a session',
    { ...session, format: z.enum(['markdown', 'json']).optional() },
    z.object({ fileName: z.string(), text: z.string() }),
  ),
  search: operation(
    'Search the text of all sessions; `local` leaves out other machines',
    { q: z.string().max(10_000), local: flag },
    z.object({ results: z.array(searchResultSchema) }),
  ),
  forkSession: operation(
    'Branch into a new session that ends just after a turn, or just before it',
    { ...session, turnId: id, at: z.enum(['after', 'before']).optional() },
    sessionSchema,
  ),
  rewindFiles: operation(
    "Undo the agent's file edits from a turn on; `preview` only says what would change",
    { ...session, turnId: id, preview: flag },
    rewindSchema,
  ),
  getTerminalCommand: operation(
    'Get the command that continues it in a terminal',
    session,
    z.object({ command: z.string() }),
  ),
  listConversations: operation(
    'List conversations begun in a terminal',
    { host },
    z.object({ conversations: z.array(conversationSchema) }),
  ),
  importConversation: operation(
    'Continue a conversation begun in a terminal',
    { host, agent: id, conversationId: id, trust: flag, environment },
    sessionSchema,
  ),

  getChanges: operation("List what changed in the session's folder against its base", session, changesSchema),
  getDiff: operation('Get the diff of one changed file', { ...session, path, oldPath: path.optional() }, diffSchema),
  findFiles: operation(
    "Find files in the session's folder by part of their path",
    { ...session, q: z.string().max(4096) },
    z.object({ paths: z.array(z.string()) }),
  ),
  removeWorktree: operation(
    'Remove its worktree and branch; only `force` discards uncommitted or unmerged work',
    { ...session, force: flag },
    sessionSchema,
  ),
  getFolder: operation('Look at a folder; by default, the home folder', { host, path: path.optional() }, folderSchema),
  trustFolder: operation('Trust a folder and all below it', { host, path }, done),
  listAgents: operation(
    "List agents, with each one's install, login, models and capabilities; `partial` leaves out those that are slow to say",
    { host, refresh: flag, partial: flag },
    z.object({ agents: z.array(agentInfoSchema) }),
  ),
};

/** What only a server does. */
export const serverOperations = {
  getServer: operation(
    'Describe the server',
    {},
    z.object({ version: z.string(), protocol: z.number(), pid: z.number(), dataDir: z.string(), url: z.string() }),
  ),
  shutDown: operation(
    'Stop the server; agents with work are left running unless `agents` is `end`',
    { agents: z.enum(['leave', 'end']).optional() },
    z.object({ agentsLeft: z.number() }),
  ),
  createSignInCode: operation('Make a code that signs a page in once', {}, z.object({ code: z.string() })),
  createDemo: operation('Start the scripted demo', {}, sessionSchema),
  listHosts: operation('List remote machines', {}, z.object({ hosts: z.array(hostSchema) })),
  addHost: operation(
    'Add a remote machine, reached with ssh',
    { name: id, destination: id, command: path.optional(), dataDir: path.optional() },
    hostSchema,
  ),
  removeHost: operation('Forget a remote machine; its sessions go on there', { name: id }, done),
};

export const operations = { ...runtimeOperations, ...serverOperations } satisfies Record<keyof typeof ROUTES, unknown>;
