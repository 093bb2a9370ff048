import type { EventOf } from '../../protocol/events.ts';
import type { Readers } from './frames.ts';
import type { ClaudeLink } from './memory.ts';
import { CANCELLED_SCHEDULE } from './schedule-hook.ts';

type NoticeFrames =
  | 'api_retry'
  | 'compact_boundary'
  | 'informational'
  | 'local_command_output'
  | 'model_refusal_fallback'
  | 'conversation_reset'
  | 'rate_limit_event';

/** Frames that tell the user something, and belong to no task or tool. */
export function noticeReaders(link: ClaudeLink): Readers<NoticeFrames> {
  const notice = (kind: EventOf<'notice'>['kind'], text: string) => link.emit({ type: 'notice', kind, text });
  return {
    api_retry({ error, attempt, max_retries, retry_delay_ms }) {
      const wait = `${Math.ceil(retry_delay_ms / 1000)} s`;
      notice(
        'retry',
        `The request failed (${error.replaceAll('_', ' ')}). Try ${attempt} of ${max_retries} follows in ${wait}.`,
      );
    },

    compact_boundary({ compact_metadata: { pre_tokens, post_tokens } }) {
      notice('compaction', `The conversation was compacted from ${pre_tokens} tokens.`);
      if (post_tokens)
        link.emit({ type: 'usage.reported', context: { ...link.state.context, usedTokens: post_tokens } });
    },

    informational({ content, level }) {
      if (level !== 'info' && !content.includes(CANCELLED_SCHEDULE))
        notice(level === 'warning' ? 'warning' : 'info', content);
    },

    local_command_output: ({ content }) => notice('info', content),
    model_refusal_fallback: ({ content }) => notice('warning', content),
    conversation_reset() {
      link.memory.anchor = undefined;
      notice('info', 'The agent cleared its context, and goes on without what came before.');
    },

    rate_limit_event({ rate_limit_info: { status, rateLimitType, utilization, resetsAt } }) {
      const limit = {
        name: rateLimitType?.replaceAll('_', ' ') ?? 'usage',
        status: status === 'rejected' ? 'reached' : status === 'allowed' ? 'ok' : 'warning',
        used: utilization ?? undefined,
        resetsAt: resetsAt ? resetsAt * 1000 : undefined,
      } as const;
      link.emit({ type: 'limit.reported', limit });
    },
  };
}
