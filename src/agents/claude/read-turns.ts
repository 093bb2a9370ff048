import type { TurnError } from '../../protocol/turns.ts';
import { endTurn, openTurn } from '../turns.ts';
import type { Control } from './control.ts';
import type { Frame, Readers } from './frames.ts';
import type { ClaudeLink } from './memory.ts';
import { HOW_TO_LOG_IN } from './offer.ts';
import { refreshSchedules } from './schedules.ts';

/** The main agent shows signs of work. If nobody asked for that, something woke it. */
export const ensureTurn = (link: ClaudeLink): void => void (link.state.turn || openTurn(link, link.memory.nextCause));

/** Frames that open and close turns. `init` opens none: it also comes with nothing after it. */
export function turnReaders(
  link: ClaudeLink,
  control: Control,
): Readers<'command_lifecycle' | 'init' | 'status' | 'result'> {
  return {
    command_lifecycle({ command_uuid: uuid, state, wakeup_source }) {
      const messageId = link.memory.sent[uuid];
      if (wakeup_source && state === 'started') link.memory.nextCause = 'schedule';
      if (!messageId || state === 'queued') return;
      delete link.memory.sent[uuid];
      if (state === 'started') {
        openTurn(link, 'user');
        link.taken(messageId, uuid);
      } else {
        link.emit({ type: 'message.held', messageId, reason: 'It was withdrawn before the agent took it.' });
      }
    },

    init({ session_id }) {
      if (!link.memory.conversations.includes(session_id)) link.memory.conversations.push(session_id);
      // A conversation can be resumed only once something has been said in it.
      if (link.state.turn) link.emit({ type: 'conversation.changed', conversation: session_id });
    },

    status({ status, permissionMode }) {
      if (status === 'requesting' || status === 'compacting') ensureTurn(link);
      // An interrupt that came while the turn was being set up found nothing to abort.
      if (status === 'requesting' && link.memory.interrupted) control.tell({ subtype: 'interrupt' });
      if (!permissionMode || permissionMode === link.memory.mode) return;
      link.memory.mode = permissionMode;
      link.emit({ type: 'settings.changed', change: { permissionMode }, by: 'agent' });
      link.emit({ type: 'settings.reported', inForce: { ...link.state.inForce, permissionMode } });
    },

    result(frame) {
      if (frame.startup_failure_reason) return;
      const wasInterrupted = frame.terminal_reason?.startsWith('aborted');
      const error = frame.is_error && !wasInterrupted ? turnError(link, frame) : undefined;
      if (error) ensureTurn(link);
      reportSpending(link, frame);
      const { memory } = link;
      endTurn(link, {
        status: wasInterrupted ? 'interrupted' : error ? 'failed' : 'completed',
        error,
        anchor: memory.anchor,
      });
      Object.assign(memory, { nextCause: 'task', apiError: undefined, interrupted: undefined });
      refreshSchedules(link, control);
    },
  };
}

function turnError({ memory, state }: ClaudeLink, { result, errors, terminal_reason }: Frame<'result'>): TurnError {
  const message = result || errors.join('\n') || 'Claude Code reported an error.';
  if (terminal_reason === 'budget_exhausted') {
    return {
      code: 'spending_limit',
      message: 'This session has reached its spending limit. Raise the limit to go on.',
    };
  }
  if (memory.apiError === 'authentication_failed')
    return { code: 'not_logged_in', message: `${message}\n${HOW_TO_LOG_IN}` };
  const limit = state.limits.findLast(({ status }) => status === 'reached');
  if (memory.apiError === 'rate_limit' && limit) return { code: 'usage_limit', message, resetsAt: limit.resetsAt };
  return { code: 'agent_failed', message };
}

/** The running totals start from different points after a resume, a fork or a crash. What is new since the last result does not. */
function reportSpending(link: ClaudeLink, { model_usage_since_last_result: byModel }: Frame<'result'>): void {
  const models = Object.values(byModel);
  if (models.length === 0) return;
  const sum = (pick: (model: (typeof models)[number]) => number) =>
    models.reduce((total, model) => total + pick(model), 0);
  const spent = {
    costUsd: sum((model) => model.costUSD),
    inputTokens: sum((model) => model.inputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens),
    outputTokens: sum((model) => model.outputTokens),
  };
  const { context, inForce } = link.state;
  const windowTokens = (byModel[inForce.model ?? ''] ?? models[0])?.contextWindow ?? undefined;
  link.emit({ type: 'usage.reported', spent, context: context ? { ...context, windowTokens } : undefined });
}
