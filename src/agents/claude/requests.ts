import type { PermissionResult, PermissionUpdate } from '@anthropic-ai/claude-agent-sdk';
import * as z from 'zod';
import type { AgentRequest, Answer } from '../../protocol/requests.ts';
import { fieldTypesOf, formRequest, formResult, formSchema } from '../forms.ts';
import type { Readers } from './frames.ts';
import type { ClaudeLink, OpenAsk } from './memory.ts';
import { describeTool } from './tools.ts';

const text = z.string();

/** What "always" would change, for each kind of update that can be put in words. */
const change = z.union([
  z.object({ mode: text }).transform(({ mode }) => (mode === 'acceptEdits' ? 'All edits' : `The mode ${mode}`)),
  z.object({ directories: z.array(text) }).transform(({ directories }) => `Access to ${directories.join(', ')}`),
  z
    .object({ rules: z.array(z.object({ toolName: text, ruleContent: text.nullish() })) })
    .transform(({ rules }) =>
      rules.map(({ toolName, ruleContent }) => (ruleContent ? `${toolName}(${ruleContent})` : toolName)).join(', '),
    ),
]);

const SCOPES = new Map([
  ['session', 'in this session'],
  ['cliArg', 'in this session'],
  ['userSettings', 'everywhere'],
]);

const permissionRequest = z.object({
  subtype: z.literal('can_use_tool'),
  tool_name: text,
  tool_use_id: text,
  input: z.record(text, z.unknown()),
  agent_id: text.optional(),
  decision_reason: text.optional(),
  suppress_always_allow_rule: z.boolean().optional(),
  // A suggestion that cannot be shown is not offered, and the request still is.
  permission_suggestions: z
    .array(z.custom<PermissionUpdate>((update) => change.safeParse(update).success))
    .optional()
    .catch(undefined),
});

const elicitation = z.object({
  mcp_server_name: text,
  message: text,
  url: text.optional(),
  requested_schema: formSchema.prefault({}),
});

const questions = z.array(
  z.object({
    question: text,
    header: text.optional(),
    multiSelect: z.boolean().optional(),
    options: z.array(z.object({ label: text, description: text.optional() })),
  }),
);

export function requestReaders(link: ClaudeLink): Readers<'control_request' | 'control_cancel_request'> {
  return {
    control_request({ request_id: id, request: raw }) {
      const asked = raw.subtype === 'elicitation' ? mcpRequest(id, raw) : toolRequest(id, raw);
      if (!asked) {
        // Left unanswered, it would stall the agent.
        const response = { subtype: 'error', request_id: id, error: `Holdfast does not handle ${raw.subtype}` };
        return link.post({ type: 'control_response', response });
      }
      link.memory.asks[id] = asked.memo;
      link.emit({ type: 'request.opened', request: asked.request });
    },

    control_cancel_request({ request_id: requestId }) {
      delete link.memory.asks[requestId];
      link.emit({ type: 'request.closed', requestId, reason: 'The agent withdrew it.' });
    },
  };
}

function mcpRequest(id: string, raw: unknown): { request: AgentRequest; memo: OpenAsk } | undefined {
  const asked = elicitation.safeParse(raw).data;
  if (!asked) return undefined;
  const { mcp_server_name: server, message, url, requested_schema: form } = asked;
  return {
    request: { id, ...formRequest(server, message, form, url) },
    memo: { kind: 'form', types: fieldTypesOf(form) },
  };
}

function toolRequest(id: string, raw: unknown): { request: AgentRequest; memo: OpenAsk } | undefined {
  const asked = permissionRequest.safeParse(raw).data;
  if (!asked) return undefined;
  const { tool_name: name, input, agent_id: taskId, tool_use_id: toolId } = asked;
  const asking = name === 'AskUserQuestion' ? questions.safeParse(input.questions).data : undefined;
  if (asking) {
    const list = asking.map(({ question, multiSelect, ...rest }, index) => ({
      id: String(index),
      text: question,
      multiple: multiSelect,
      ...rest,
    }));
    return { request: { id, kind: 'question', taskId, toolId, questions: list }, memo: { kind: 'questions', input } };
  }
  if (name === 'ExitPlanMode') {
    return {
      request: { id, kind: 'plan', taskId, toolId, plan: text.catch('').parse(input.plan) },
      memo: { kind: 'tool' },
    };
  }
  const suggestions = asked.suppress_always_allow_rule ? undefined : asked.permission_suggestions;
  const tool = describeTool(toolId, name, input);
  const always = suggestions?.map(describeUpdate).join('; ') || undefined;
  return {
    request: { id, kind: 'approval', taskId, tool, reason: asked.decision_reason, always },
    memo: { kind: 'tool', suggestions },
  };
}

function describeUpdate(update: PermissionUpdate): string {
  return `${change.parse(update)} ${SCOPES.get(update.destination) ?? 'in this project'}`;
}

export function answerRequest(link: ClaudeLink, request: AgentRequest, answer: Answer): void {
  const memo = link.memory.asks[request.id] ?? { kind: 'tool' };
  delete link.memory.asks[request.id];
  const response = memo.kind === 'form' ? formResult(memo.types, answer) : permissionResult(memo, request, answer);
  link.post({ type: 'control_response', response: { subtype: 'success', request_id: request.id, response } });
}

function permissionResult(
  memo: OpenAsk,
  request: AgentRequest,
  { decision, always, reason, answers = {} }: Answer,
): PermissionResult {
  if (decision === 'deny')
    return { behavior: 'deny', message: reason ? `The user declined: ${reason}` : 'The user declined.' };
  if (memo.kind === 'questions' && request.kind === 'question') {
    const byQuestion = request.questions.flatMap(({ id, text }) =>
      answers[id] ? [[text, answers[id].join(', ')]] : [],
    );
    return { behavior: 'allow', updatedInput: { ...memo.input, answers: Object.fromEntries(byQuestion) } };
  }
  return { behavior: 'allow', updatedPermissions: always && memo.kind === 'tool' ? memo.suggestions : undefined };
}
