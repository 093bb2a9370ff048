import { CLIENT_METHODS, PROTOCOL_METHODS } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { HoldfastError } from '../../protocol/errors.ts';
import type { TurnError } from '../../protocol/turns.ts';
import type { Driver } from '../adapter.ts';
import { JsonRpc, METHOD_NOT_FOUND, RpcError, type RpcMessage } from '../json-rpc.ts';
import { cancelledRequestSchema, notificationSchema } from './frames.ts';
import { shakeHands } from './handshake.ts';
import type { AcpLink } from './memory.ts';
import { answerRequest, openRequest, withdrawRequests } from './permissions.ts';
import { applyPicked } from './pickers.ts';
import { cancelReply, closeTurn, endReply, noteBegun, PROMPT_ID, startReply } from './replies.ts';
import { readUpdate } from './updates.ts';

const AUTH_REQUIRED = -32000;

/** The protocol marks no end to what an agent says unprompted, so this much quiet is taken as one. */
const QUIET_MS = 2000;

/** Agents built on the SDK put the cause of an "Internal error" here. */
const detailSchema = z.object({ details: z.string() });

/** `howToLogIn` is a sentence for a person. */
export function connect(link: AcpLink, howToLogIn: string): Driver {
  const rpc = new JsonRpc(link);
  let quiet: NodeJS.Timeout | undefined;
  link.closed.addEventListener('abort', () => clearTimeout(quiet));

  function explain({ code, message, data }: RpcError): TurnError {
    const said = [message, detailSchema.safeParse(data).data?.details].filter(Boolean).join(': ');
    if (code === AUTH_REQUIRED) return { code: 'not_logged_in', message: `${said.replace(/\.$/, '')}. ${howToLogIn}` };
    return { code: code === 429 ? 'usage_limit' : 'agent_failed', message: said };
  }

  function awaitQuiet(): void {
    clearTimeout(quiet);
    const { reply, tools, requests } = link.memory;
    if (reply || !link.state.turn || Object.keys({ ...tools, ...requests }).length > 0) return;
    quiet = setTimeout(() => link.step(() => closeTurn(link, { status: 'completed' })), QUIET_MS);
  }

  function route(message: RpcMessage): void {
    if (message.kind === 'response') {
      if (message.id.startsWith(PROMPT_ID))
        endReply(link, rpc, message.result, message.error && explain(message.error));
    } else if (message.kind === 'request') {
      if (message.method === CLIENT_METHODS.session_request_permission) {
        noteBegun(link, rpc);
        openRequest(link, rpc, message.id, message.params);
      } else rpc.refuse(message.id, METHOD_NOT_FOUND, `Holdfast does not offer ${message.method}.`);
    } else if (message.method === CLIENT_METHODS.session_update) {
      const { sessionId, update } = notificationSchema.safeParse(message.params).data ?? {};
      if (update && [sessionId, ''].includes(link.memory.sessionId)) readUpdate(link, rpc, update);
    } else if (message.method === PROTOCOL_METHODS.cancel_request) {
      const withdrawn = cancelledRequestSchema.safeParse(message.params).data?.requestId;
      withdrawRequests(link, rpc, 'The agent withdrew it.', ({ rpcId }) => rpcId === withdrawn);
    }
  }

  return {
    read(frame) {
      const message = rpc.read(frame);
      if (message) route(message);
      awaitQuiet();
    },

    start: (context) =>
      shakeHands(link, rpc, context).catch((cause: unknown) => {
        if (!(cause instanceof RpcError)) throw cause;
        const { code, message } = explain(cause);
        if (code === 'not_logged_in') {
          const login = { state: 'logged_out', detail: message } as const;
          link.offer({ models: [], permissionModes: [], commands: [], login, version: link.memory.version });
          if (context.probe) return;
        }
        throw new HoldfastError(code, message, { cause });
      }),

    attached: awaitQuiet,

    apply: (settings, names) => applyPicked(link, rpc, settings, names),

    prompt(prompt) {
      startReply(link, rpc, prompt);
      awaitQuiet();
    },

    answer(request, answer) {
      answerRequest(link, rpc, request.id, answer);
      awaitQuiet();
    },

    interrupt: async () => link.step(() => cancelReply(link, rpc)),
  };
}
