import type { UsageLimit } from '../../protocol/session.ts';
import type { TurnError } from '../../protocol/turns.ts';
import type { CodexTurn } from './items.ts';
import type { RateLimits } from './notifications.ts';

const WARNING_PERCENT = 80;
const MINUTES_A_DAY = 24 * 60;

function windowName(minutes: number): string {
  if (minutes % MINUTES_A_DAY === 0) return `${minutes / MINUTES_A_DAY}-day`;
  return minutes % 60 === 0 ? `${minutes / 60}-hour` : `${minutes}-minute`;
}

export const limitsOf = ({ limitName, primary, secondary }: RateLimits): UsageLimit[] =>
  Object.entries({ primary, secondary }).flatMap(([rank, window]) => {
    if (!window) return [];
    const { usedPercent, windowDurationMins, resetsAt } = window;
    const belowLimit = usedPercent >= WARNING_PERCENT ? 'warning' : 'ok';
    return {
      name: [limitName, windowDurationMins ? windowName(windowDurationMins) : rank].filter(Boolean).join(' '),
      status: usedPercent >= 100 ? 'reached' : belowLimit,
      used: usedPercent / 100,
      resetsAt: resetsAt ? resetsAt * 1000 : undefined,
    };
  });

export function turnErrorOf({ status, error }: CodexTurn, limits: UsageLimit[]): TurnError | undefined {
  if (status !== 'failed') return undefined;
  const { message = 'Codex gave no reason.', codexErrorInfo: info } = error ?? {};
  if (info === 'usageLimitExceeded') {
    const resets = limits.flatMap(({ status, resetsAt }) => (status === 'reached' && resetsAt) || []);
    return { code: 'usage_limit', message, resetsAt: resets.length > 0 ? Math.max(...resets) : undefined };
  }
  const failures: { httpStatusCode?: number }[] = Object.values(info ?? {});
  const isRefused = info === 'unauthorized' || failures.some((failure) => failure?.httpStatusCode === 401);
  return isRefused
    ? { code: 'not_logged_in', message: `${message} Run \`codex login\`.` }
    : { code: 'agent_failed', message };
}
