import { Popover } from '@base-ui/react/popover';
import type { Session } from '../../protocol/session.ts';
import { Button } from '../ui/Button.tsx';
import { formatCost, formatCount, formatTime } from '../ui/format.ts';

const NEARLY_FULL = 0.8;
const percent = (share: number) => `${Math.round(share * 100)}%`;

export function Usage({ session: { usage, context, limits, settings } }: { session: Session }) {
  if (!context && usage.inputTokens === 0 && limits.length === 0) return null;
  const filled = context?.windowTokens ? Math.min(1, context.usedTokens / context.windowTokens) : undefined;
  const isTight = (filled ?? 0) >= NEARLY_FULL || limits.some(({ status }) => status !== 'ok');
  const cost = usage.costUsd > 0 ? formatCost(usage.costUsd) : undefined;
  const fill =
    filled === undefined ? `${formatCount(context?.usedTokens ?? usage.inputTokens)} tokens` : percent(filled);

  return (
    <Popover.Root>
      <Popover.Trigger
        render={<Button variant="ghost" className="usage" data-tone={isTight ? 'warning' : undefined} />}
        aria-label={`Usage: ${fill}${cost ? ` · ${cost}` : ''}`}
      >
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <circle cx="8" cy="8" r="6" />
          <circle cx="8" cy="8" r="6" pathLength={1} strokeDasharray={`${filled ?? 0} 1`} />
        </svg>
        <span>
          {fill}
          {cost && <span className="when-wide"> · {cost}</span>}
        </span>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner align="end" sideOffset={5} collisionPadding={8}>
          <Popover.Popup className="popup usage-details" aria-label="Usage">
            {context && (
              <Gauge
                name="Context"
                share={filled}
                value={[context.usedTokens, context.windowTokens]
                  .flatMap((count) => (count === undefined ? [] : formatCount(count)))
                  .join(' of ')}
              />
            )}
            <Gauge
              name="Tokens"
              value={`${formatCount(usage.inputTokens)} in, ${formatCount(usage.outputTokens)} out`}
            />
            {cost && (
              <Gauge
                name="Cost"
                share={settings.spendingLimit && usage.costUsd / settings.spendingLimit}
                value={settings.spendingLimit ? `${cost} of ${formatCost(settings.spendingLimit)}` : cost}
              />
            )}
            {limits.map(({ name, status, used, resetsAt }) => (
              <Gauge
                key={name}
                name={name.replaceAll('_', ' ')}
                share={status === 'reached' ? 1 : used}
                value={[
                  status === 'reached' ? 'Reached' : used !== undefined && percent(used),
                  resetsAt && `resets ${formatTime(resetsAt)}`,
                ]
                  .filter(Boolean)
                  .join(', ')}
              />
            ))}
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Gauge({ name, value, share }: { name: string; value: string; share?: number }) {
  return (
    <div className="gauge" data-tone={(share ?? 0) >= NEARLY_FULL ? 'warning' : 'accent'}>
      <b>{name}</b>
      <span className="muted">{value}</span>
      {share !== undefined && (
        <span className="gauge-bar">
          <span style={{ width: percent(Math.min(1, share)) }} />
        </span>
      )}
    </div>
  );
}
