import { AGENT_METHODS, type InitializeRequest, type McpServer, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { HoldfastError } from '../../protocol/errors.ts';
import { parseInput } from '../../protocol/parse.ts';
import type { Settings } from '../../protocol/settings.ts';
import type { LaunchContext } from '../adapter.ts';
import { asRefusal, type JsonRpc } from '../json-rpc.ts';
import { greetingSchema, sessionListSchema, sessionSchema } from './frames.ts';
import type { AcpLink } from './memory.ts';
import { applyPicked, learnPickers } from './pickers.ts';

const RESOURCE_NOT_FOUND = -32002;

const pairs = z
  .record(z.string(), z.string())
  .default({})
  .transform((record) => Object.entries(record).map(([name, value]) => ({ name, value })));

const mcpServerSchema = z.union(
  [
    z.object({ command: z.string(), args: z.array(z.string()).default([]), env: pairs }),
    z.object({ type: z.enum(['http', 'sse']).default('http'), url: z.string(), headers: pairs }),
  ],
  'needs a `command` with optional `args` and `env`, or a `url` with optional `type` and `headers`',
);

/** Throws `invalid_request` for a server that the protocol cannot describe. */
export function mcpServersOf({ mcpServers = {} }: Settings): McpServer[] {
  const parsed = parseInput(z.object({ mcpServers: z.record(z.string(), mcpServerSchema) }), { mcpServers });
  return Object.entries(parsed.mcpServers).map(([name, server]) => ({ name, ...server }));
}

async function greet(link: AcpLink, rpc: JsonRpc) {
  // The agent keeps its own files and shells, since those must go on while no Holdfast runs.
  const hello: InitializeRequest = {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: { session: { notices: {} } },
  };
  const greeting = greetingSchema.safeParse(await rpc.call(AGENT_METHODS.initialize, hello)).data;
  if (greeting?.protocolVersion !== PROTOCOL_VERSION) {
    throw new HoldfastError('agent_failed', `The agent does not speak version ${PROTOCOL_VERSION} of ACP.`);
  }
  link.step(() => {
    link.memory.version = greeting.agentInfo?.version;
    link.memory.takesImages = !!greeting.agentCapabilities?.promptCapabilities?.image;
  });
  const { sessionCapabilities, loadSession } = greeting.agentCapabilities ?? {};
  const load = loadSession ? AGENT_METHODS.session_load : undefined;
  return {
    resumeMethod: sessionCapabilities?.resume ? AGENT_METHODS.session_resume : load,
    lists: !!sessionCapabilities?.list,
  };
}

/** True only if the agent gives its whole list, and the conversation is not in it. */
async function isUnlisted(rpc: JsonRpc, conversation: string, cwd: string, cursor?: string): Promise<boolean> {
  const page = sessionListSchema.safeParse(
    await rpc.call(AGENT_METHODS.session_list, { cwd, cursor }).catch(asRefusal),
  ).data;
  if (!page || page.sessions.some(({ sessionId }) => sessionId === conversation)) return false;
  return !page.nextCursor || isUnlisted(rpc, conversation, cwd, page.nextCursor);
}

/** Opens or resumes the conversation, and puts the settings in force: agents forget some of them over a resume. */
export async function shakeHands(
  link: AcpLink,
  rpc: JsonRpc,
  { settings, conversation }: LaunchContext,
  lostInWords?: RegExp,
): Promise<void> {
  const { resumeMethod, lists } = await greet(link, rpc);
  const place = { cwd: settings.cwd, mcpServers: mcpServersOf(settings) };
  const open = async (method: string, sessionId?: string) => {
    const report = sessionSchema.parse((await rpc.call(method, { ...place, sessionId })) ?? {});
    link.step(() => {
      link.memory.sessionId = sessionId ?? report.sessionId ?? '';
      link.memory.cwd = settings.cwd;
      learnPickers(link, report);
    });
  };
  const startAfresh = async (why: string) => {
    link.step(() => {
      link.memory.costUsd = 0;
      link.emit({ type: 'conversation.changed', conversation: null });
      link.emit({ type: 'notice', kind: 'warning', text: `${why} It goes on with no memory of what was said before.` });
    });
    await open(AGENT_METHODS.session_new);
  };

  if (!conversation) await open(AGENT_METHODS.session_new);
  else if (!resumeMethod) await startAfresh('This agent cannot resume a conversation.');
  else if (link.memory.cwd !== settings.cwd)
    await startAfresh('This agent cannot take a conversation to another folder.');
  else {
    const refusal = await open(resumeMethod, conversation).catch(asRefusal);
    const saysLost = refusal && (refusal.code === RESOURCE_NOT_FOUND || lostInWords?.test(refusal.message));
    // OpenCode refuses a lost conversation as it does any other failure.
    if (saysLost || (refusal && lists && (await isUnlisted(rpc, conversation, settings.cwd))))
      await startAfresh('The agent no longer has this conversation.');
    // That failure may pass, and the conversation is worth another try.
    else if (refusal) throw refusal;
  }
  await applyPicked(link, rpc, settings, ['model', 'permissionMode']);
}
