import type { SettingName, SettingsPatch } from '../../protocol/settings.ts';

export const SETTING_LABELS: Record<SettingName, string> = {
  cwd: 'Working folder',
  model: 'Model',
  effort: 'Effort',
  permissionMode: 'Permission mode',
  thinking: 'Thinking',
  ultracode: 'Ultracode',
  mcpServers: 'MCP servers',
  env: 'Environment',
  systemPrompt: 'System prompt',
  sandbox: 'Sandbox',
  extraArgs: 'Extra arguments',
  spendingLimit: 'Spending limit',
  wakeOnTaskEnd: 'Wake when a task ends',
};

export const TIMING_LABELS = {
  now: 'Applies at once',
  next_turn: 'Applies from the next turn',
  new_process: 'Restarts the agent',
};

export const nameSettings = (patch: SettingsPatch): string =>
  Object.keys(patch)
    .map((name) => SETTING_LABELS[name as SettingName])
    .join(', ');
