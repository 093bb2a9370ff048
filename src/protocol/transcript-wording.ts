import type { SettingsPatch } from './settings.ts';
import type { RequestRecord, TaskRecord } from './transcript-items.ts';

/** How a task ended and who ended it, or that it runs. */
export function describeTaskState({ outcome, endedBy, kind }: TaskRecord): string {
  if (!outcome) return kind === 'schedule' ? 'Scheduled' : 'Running in background';
  if (endedBy === 'agent_exit' || outcome === 'lost') return 'Lost when the agent exited';
  if (endedBy === 'user') return 'Stopped by you';
  if (endedBy === 'agent') return 'Stopped by the agent, not by you';
  return { completed: 'Finished', failed: 'Failed', stopped: 'Stopped' }[outcome];
}

export function describeRequestState({ request, closed }: RequestRecord): string {
  if (!closed) return 'Waiting for you';
  const { answer, reason } = closed;
  if (!answer) return reason ? `Expired: ${reason}` : 'Expired';
  if (answer.decision === 'deny') return answer.reason ? `Denied: ${answer.reason}` : 'Denied';
  return { approval: answer.always ? 'Always allowed' : 'Allowed', question: 'Answered', plan: 'Approved' }[
    request.kind
  ];
}

export const SETTING_LABELS: Record<keyof SettingsPatch, string> = {
  cwd: 'Folder',
  model: 'Model',
  effort: 'Effort',
  permissionMode: 'Mode',
  thinking: 'Thinking',
  ultracode: 'Ultracode',
  mcpServers: 'MCP servers',
  env: 'Environment',
  systemPrompt: 'System prompt',
  sandbox: 'Sandbox',
  extraArgs: 'Extra arguments',
  spendingLimit: 'Spending limit',
  wakeOnTaskEnd: 'Waking on a task’s end',
};

export function describeSettings(change: SettingsPatch): string {
  const describe = ([name, value]: [string, unknown]) => {
    const label = SETTING_LABELS[name as keyof SettingsPatch];
    if (value === null) return `${label} reset to its default`;
    if (typeof value === 'boolean') return `${label} turned ${value ? 'on' : 'off'}`;
    if (typeof value === 'object' || name === 'systemPrompt') return `${label} changed`;
    return `${label} set to ${name === 'spendingLimit' ? '$' : ''}${value}`;
  };
  return Object.entries(change).map(describe).join(', ');
}
