import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { AgentRequest, Answer } from '../../protocol/requests.ts';
import type { ToolCall } from '../../protocol/tools.ts';
import type { Link } from '../adapter.ts';
import { fieldTypesOf, formRequest, formResult, formSchema } from '../forms.ts';
import { METHOD_NOT_FOUND, type RpcId, type RpcMessage } from '../json-rpc.ts';
import { textInput } from './inputs.ts';
import { type Codex, type Memory, type OpenRequest, subagentOf, threadOf } from './memory.ts';
import { commandCall } from './tools.ts';

const text = z.string();
const request = <const Method extends string, Shape extends z.ZodRawShape>(method: Method, shape: Shape) =>
  z.object({ method: z.literal(method), params: z.object({ threadId: text, reason: text.nullish(), ...shape }) });

const option = z.object({ label: text, description: text.optional() });

const requestSchema = z.discriminatedUnion('method', [
  request('item/commandExecution/requestApproval', {
    itemId: text,
    command: text.nullish(),
    cwd: text.nullish(),
    additionalPermissions: z.unknown().optional(),
    networkApprovalContext: z.object({ host: text, protocol: text }).nullish(),
    proposedExecpolicyAmendment: z.array(text).nullish(),
    availableDecisions: z.array(z.unknown()).nullish(),
  }),
  request('item/fileChange/requestApproval', { itemId: text }),
  request('item/permissions/requestApproval', { itemId: text, permissions: z.record(text, z.unknown()) }),
  request('item/tool/requestUserInput', {
    questions: z.array(z.object({ id: text, header: text, question: text, options: z.array(option).nullish() })),
  }),
  request('mcpServer/elicitation/request', {
    serverName: text,
    message: text,
    url: text.optional(),
    requestedSchema: formSchema.default({ properties: {} }),
  }),
]);

type Asking = AgentRequest extends infer Kind ? (Kind extends unknown ? Omit<Kind, 'id'> : never) : never;

const DECISIONS = {
  allow: { decision: 'accept' },
  always: { decision: 'acceptForSession' },
  deny: { decision: 'decline' },
};

function translate(
  { method, params }: z.infer<typeof requestSchema>,
  { memory, state }: Link<Memory>,
): [Asking, OpenRequest['replies']] {
  const approval = (tool: ToolCall, always?: string): Asking => ({
    kind: 'approval',
    tool,
    always,
    reason: params.reason ?? undefined,
  });
  switch (method) {
    case 'item/commandExecution/requestApproval': {
      const { itemId: id, command, cwd, networkApprovalContext: network, proposedExecpolicyAmendment: prefix } = params;
      const lasts = params.availableDecisions?.includes('acceptForSession') ? 'until this agent stops' : undefined;
      if (network) {
        // Codex does not say which command wants it.
        const tool: ToolCall = { id, name: 'network', kind: 'fetch', title: `${network.protocol}://${network.host}` };
        return [approval(tool, lasts && `${network.host}, ${lasts}`), DECISIONS];
      }
      const details = Object.entries({
        folder: cwd !== state.settings.cwd && cwd,
        permissions: params.additionalPermissions,
      }).filter(([, value]) => value);
      const input = details.length > 0 ? Object.fromEntries(details) : undefined;
      const tool = { ...commandCall(id, command ?? memory.commands[id]?.command ?? ''), input };
      if (lasts || !prefix) return [approval(tool, lasts && `this command, ${lasts}`), DECISIONS];
      const always = { decision: { acceptWithExecpolicyAmendment: { execpolicy_amendment: prefix } } };
      return [
        approval(tool, `commands that start with ${prefix.join(' ')}, in all of Codex`),
        { ...DECISIONS, always },
      ];
    }
    case 'item/fileChange/requestApproval': {
      const tool = memory.edits[params.itemId] ?? {
        id: params.itemId,
        name: 'apply_patch',
        kind: 'edit',
        title: 'Edit files',
      };
      return [approval(tool, 'changes to these files, until this agent stops'), DECISIONS];
    }
    case 'item/permissions/requestApproval': {
      const { itemId: id, permissions } = params;
      const tool: ToolCall = {
        id,
        name: 'request_permissions',
        kind: 'other',
        title: 'Widen the sandbox',
        input: permissions,
      };
      const replies = {
        allow: { permissions, scope: 'turn' },
        always: { permissions, scope: 'session' },
        deny: { permissions: {}, scope: 'turn' },
      };
      return [approval(tool, 'this access, until this agent stops'), replies];
    }
    case 'item/tool/requestUserInput': {
      const questions = params.questions.map(({ id, header, question, options }) => ({
        id,
        header,
        text: question,
        options: options ?? [],
      }));
      return [{ kind: 'question', questions }, 'answers'];
    }
    case 'mcpServer/elicitation/request': {
      const { serverName, message, url, requestedSchema: form } = params;
      return [formRequest(serverName, message, form, url), { form: fieldTypesOf(form) }];
    }
  }
}

export function openRequest({ link, rpc }: Codex, message: Extract<RpcMessage, { kind: 'request' }>): void {
  const asked = requestSchema.safeParse(message).data;
  if (!asked) {
    rpc.refuse(message.id, METHOD_NOT_FOUND, `Holdfast cannot answer ${message.method}.`);
    return;
  }
  const { threadId } = asked.params;
  const [asking, replies] = translate(asked, link);
  // Codex counts its requests from zero in each process.
  const id = randomUUID();
  link.memory.requests[id] = { rpcId: message.id, threadId, replies };
  link.emit({ type: 'request.opened', request: { ...asking, id, taskId: subagentOf(link, threadId) } });
}

export function closeRequest({ link }: Codex, rpcId: RpcId): void {
  for (const [requestId, open] of Object.entries(link.memory.requests)) {
    if (open.rpcId !== rpcId) continue;
    delete link.memory.requests[requestId];
    link.emit({ type: 'request.closed', requestId, reason: 'Codex no longer waits for an answer.' });
  }
}

function replyTo({ replies }: OpenRequest, answer: Answer): unknown {
  const { decision, always, answers = {} } = answer;
  if (replies === 'answers') {
    const given = decision === 'allow' ? Object.entries(answers) : [];
    return { answers: Object.fromEntries(given.map(([id, values]) => [id, { answers: values }])) };
  }
  if ('form' in replies) return formResult(replies.form, answer);
  return decision === 'deny' ? replies.deny : (always && replies.always) || replies.allow;
}

export function answerRequest({ link, rpc }: Codex, request: AgentRequest, answer: Answer): void {
  const open = link.memory.requests[request.id];
  if (!open) return;
  delete link.memory.requests[request.id];
  const { threadId } = open;
  const expectedTurnId = threadOf(link, threadId).turnId;
  // A refusal has no room for a reason. That is steered in first, so that the model reads the two together.
  if (answer.decision === 'deny' && answer.reason && expectedTurnId) {
    rpc.post(randomUUID(), 'turn/steer', { threadId, expectedTurnId, input: [textInput(answer.reason)] });
  }
  rpc.answer(open.rpcId, replyTo(open, answer));
}
