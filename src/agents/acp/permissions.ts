import { randomUUID } from 'node:crypto';
import type { RequestPermissionResponse } from '@agentclientprotocol/sdk';
import type { Answer } from '../../protocol/requests.ts';
import type { JsonRpc, RpcId } from '../json-rpc.ts';
import { type PermissionOption, permissionRequestSchema } from './frames.ts';
import type { AcpLink, Memory } from './memory.ts';
import { describeTool, outputOf, trackTool } from './tools.ts';

const ofKind = (options: PermissionOption[], kind: PermissionOption['kind']) =>
  options.find((option) => option.kind === kind);

/** With no option, the request counts as cancelled, which allows nothing. */
function respond(rpc: JsonRpc, rpcId: RpcId, option?: PermissionOption): void {
  const outcome = option
    ? ({ outcome: 'selected', optionId: option.optionId } as const)
    : ({ outcome: 'cancelled' } as const);
  rpc.answer(rpcId, { outcome } satisfies RequestPermissionResponse);
}

/** A request needs no open turn. */
export function openRequest(link: AcpLink, rpc: JsonRpc, rpcId: RpcId, params: unknown): void {
  const asked = permissionRequestSchema.safeParse(params).data;
  if (!asked || link.memory.reply?.cancelled) {
    respond(rpc, rpcId);
    return;
  }
  const { toolCall, options } = asked;
  const tool = link.state.turn ? trackTool(link, toolCall) : describeTool(toolCall);
  const always = ofKind(options, 'allow_always')?.name;
  const warning = always && !ofKind(options, 'allow_once') ? `The agent offers only "${always}".` : '';
  const reason = [outputOf(toolCall), warning].filter(Boolean).join('\n') || undefined;
  // Each process counts its requests from 0, so the agent's id would come round again.
  const id = randomUUID();
  link.memory.requests[id] = { rpcId, toolId: tool.id, options };
  link.emit({ type: 'request.opened', request: { id, kind: 'approval', tool, reason, always } });
}

export function answerRequest(link: AcpLink, rpc: JsonRpc, id: string, { decision, always, reason }: Answer): void {
  const { requests, reply } = link.memory;
  const request = requests[id];
  if (!request) return;
  delete requests[id];
  const once = ofKind(request.options, 'allow_once');
  const forGood = ofKind(request.options, 'allow_always');
  const allowing = always ? (forGood ?? once) : (once ?? forGood);
  respond(rpc, request.rpcId, decision === 'allow' ? allowing : ofKind(request.options, 'reject_once'));
  if (decision === 'deny' && reason) reply?.reasons.push(reason);
}

/** Closes requests that no longer need an answer from a person. */
export function withdrawRequests(
  link: AcpLink,
  rpc: JsonRpc,
  reason: string,
  matches: (request: Memory['requests'][string]) => boolean = () => true,
): void {
  const { requests } = link.memory;
  for (const [requestId, request] of Object.entries(requests)) {
    if (!matches(request)) continue;
    delete requests[requestId];
    respond(rpc, request.rpcId);
    link.emit({ type: 'request.closed', requestId, reason });
  }
}
