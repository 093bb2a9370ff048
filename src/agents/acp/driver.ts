import { setTimeout as sleep } from 'node:timers/promises';
import { AGENT_METHODS, CLIENT_METHODS, PROTOCOL_METHODS } from '@agentclientprotocol/sdk';
import { HoldfastError } from '../../protocol/errors.ts';
import type { TurnError } from '../../protocol/turns.ts';
import type { Driver } from '../adapter.ts';
import { JsonRpc, METHOD_NOT_FOUND, RpcError, type RpcMessage } from '../json-rpc.ts';
import { cancelledRequestSchema, notificationSchema } from './frames.ts';
import { shakeHands } from './handshake.ts';
import type { AcpAgent } from './index.ts';
import type { AcpLink } from './memory.ts';
import { answerRequest, openRequest, withdrawRequests } from './permissions.ts';
import { applyPicked } from './pickers.ts';
import { cancelReply, closeTurn, endReply, PROMPT_ID, startReply } from './replies.ts';
import { readUpdate } from './updates.ts';

const AUTH_REQUIRED = -32000;

/** The protocol marks no end to what an agent says unprompted, so this much quiet is taken as one. */
const QUIET_MS = 2000;

const CANCEL_AGAIN_MS = 200;

export function connect(link: AcpLink, agent: AcpAgent): Driver {
  const { logIn = `Log in to ${agent.name} in a terminal.` } = agent;
  const rpc = new JsonRpc(link);
  let quiet: NodeJS.Timeout | undefined;
  let cancelling: Promise<void> | undefined;
  link.closed.addEventListener('abort', () => clearTimeout(quiet));

  function explain({ code, message }: RpcError): TurnError {
    if (code === AUTH_REQUIRED) return { code: 'not_logged_in', message: `${message.replace(/\.$/, '')}. ${logIn}` };
    return { code: code === 429 ? 'usage_limit' : 'agent_failed', message };
  }

  function awaitQuiet(): void {
    clearTimeout(quiet);
    const { reply, tools, requests } = link.memory;
    if (reply || !link.state.turn || Object.keys({ ...tools, ...requests }).length > 0) return;
    quiet = setTimeout(() => {
      try {
        link.step(() => closeTurn(link, { status: 'completed' }));
      } catch {
        // It could not be stored, and nobody waits to be told so.
        awaitQuiet();
      }
    }, QUIET_MS);
  }

  /** An agent that is still setting out on a prompt has nothing to cancel yet, so it is told until it answers. */
  async function cancelUntilEnded(): Promise<void> {
    const isCancelling = () => !link.closed.aborted && link.memory.reply?.cancelled;
    while (isCancelling()) {
      await sleep(CANCEL_AGAIN_MS, undefined, { ref: false });
      if (isCancelling()) rpc.notify(AGENT_METHODS.session_cancel, { sessionId: link.memory.sessionId });
    }
  }

  function awaitCancelled(): Promise<void> {
    cancelling ??= cancelUntilEnded().finally(() => (cancelling = undefined));
    return cancelling;
  }

  function route(message: RpcMessage): void {
    if (message.kind === 'response') {
      if (message.id.startsWith(PROMPT_ID))
        endReply(link, rpc, message.result, message.error && explain(message.error));
    } else if (message.kind === 'request') {
      if (message.method === CLIENT_METHODS.session_request_permission)
        openRequest(link, rpc, message.id, message.params);
      else rpc.refuse(message.id, METHOD_NOT_FOUND, `Holdfast does not offer ${message.method}.`);
    } else if (message.method === CLIENT_METHODS.session_update) {
      const { sessionId, update } = notificationSchema.safeParse(message.params).data ?? {};
      if (update && [sessionId, ''].includes(link.memory.sessionId)) readUpdate(link, rpc, update, agent.modeInWords);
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
      shakeHands(link, rpc, context, agent.lostInWords).catch((cause: unknown) => {
        if (!(cause instanceof RpcError)) throw cause;
        const { code, message } = explain(cause);
        if (code === 'not_logged_in') {
          const login = { state: 'logged_out', detail: message } as const;
          link.offer({ models: [], permissionModes: [], commands: [], login, version: link.memory.version });
          if (context.probe) return;
        }
        throw new HoldfastError(code, message, { cause });
      }),

    attached() {
      awaitQuiet();
      void awaitCancelled();
    },

    apply: (settings, names) => applyPicked(link, rpc, settings, names),

    prompt(prompt) {
      startReply(link, rpc, prompt);
      awaitQuiet();
    },

    answer(request, answer) {
      answerRequest(link, rpc, request.id, answer);
      awaitQuiet();
    },

    async interrupt() {
      link.step(() => cancelReply(link, rpc));
      await awaitCancelled();
    },
  };
}
