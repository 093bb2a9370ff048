import type { McpServerConfigForProcessTransport, PermissionMode } from '@anthropic-ai/claude-agent-sdk';
import * as z from 'zod';
import type { SettingName, Settings } from '../../protocol/settings.ts';
import type { Control } from './control.ts';
import type { ClaudeLink } from './memory.ts';
import { PERMISSION_MODES } from './offer.ts';

const maybeText = z.string().nullish().catch(undefined);

const settingsFile = z.object({
  model: maybeText,
  effortLevel: maybeText,
  modelSettings: z.record(z.string(), z.object({ effortLevel: maybeText })).optional(),
  permissions: z.object({ defaultMode: maybeText }).optional(),
  env: z.record(z.string(), z.unknown()).optional(),
  disableAllHooks: z.boolean().optional(),
  allowManagedHooksOnly: z.boolean().optional(),
});

const report = z.object({
  effective: settingsFile,
  /** From the weakest to the strongest. */
  sources: z.array(z.object({ source: z.string(), settings: settingsFile })),
  applied: z.object({ model: maybeText, effort: maybeText }),
});

export type SettingsReport = z.output<typeof report>;

export const readSettings = async (control: Control): Promise<SettingsReport> =>
  report.parse(await control.call({ subtype: 'get_settings' }));

/** Claude Code's own way back to a default ignores the user's settings files, so their values are named outright. */
function configured(
  { sources }: SettingsReport,
  pick: (file: z.output<typeof settingsFile>, source: string) => string | null | undefined,
) {
  const values = sources
    .filter(({ source }) => source !== 'flagSettings')
    .map(({ settings, source }) => pick(settings, source));
  return values.findLast(Boolean) ?? undefined;
}

/** As in Claude Code itself, a file that comes with a repository cannot choose a mode that asks less. */
export const defaultMode = (known: SettingsReport): string =>
  configured(known, ({ permissions }, source) => {
    const asks = PERMISSION_MODES.find(({ id }) => id === permissions?.defaultMode)?.asks;
    return asks || source !== 'projectSettings' ? permissions?.defaultMode : undefined;
  }) ?? 'default';

/** For the model that it was launched with, Claude Code has shown what it makes of the user's files. */
function defaultEffort({ memory }: ClaudeLink, known: SettingsReport): string | null {
  const model = known.applied.model ?? '';
  if (memory.launch.defaults?.model === model) return memory.launch.defaults.effort ?? null;
  return configured(known, (file) => file.modelSettings?.[model]?.effortLevel ?? file.effortLevel) ?? null;
}

export async function applySetting(
  link: ClaudeLink,
  control: Control,
  settings: Settings,
  name: SettingName,
): Promise<void> {
  switch (name) {
    case 'model': {
      const model =
        settings.model ?? link.memory.launch.model ?? configured(await readSettings(control), (file) => file.model);
      return void (await control.call({ subtype: 'set_model', model }));
    }
    // One without the other would turn ultracode off.
    case 'effort':
    case 'ultracode': {
      const effortLevel = settings.effort ?? defaultEffort(link, await readSettings(control));
      const flags = { effortLevel, ultracode: settings.ultracode ?? null };
      return void (await control.call({ subtype: 'apply_flag_settings', settings: flags }));
    }
    case 'permissionMode':
      if (settings.permissionMode) return setMode(link, control, settings.permissionMode);
      // The user's files may name a mode that this model or process cannot have. Then it asks, as in a terminal.
      return setMode(link, control, defaultMode(await readSettings(control))).catch(() =>
        setMode(link, control, 'default'),
      );
    case 'thinking': {
      const budget = settings.thinking === false ? 0 : null;
      return void (await control.call({ subtype: 'set_max_thinking_tokens', max_thinking_tokens: budget }));
    }
    case 'mcpServers':
      return setMcpServers(link, control, settings.mcpServers ?? {});
    case 'cwd':
      return setFolder(link, control, settings.cwd);
  }
}

export function reportInForce(link: ClaudeLink, { applied }: SettingsReport): void {
  const inForce = {
    model: applied.model ?? undefined,
    effort: applied.effort ?? undefined,
    permissionMode: link.memory.mode,
  };
  if (JSON.stringify(inForce) !== JSON.stringify(link.state.inForce)) link.emit({ type: 'settings.reported', inForce });
}

async function setMode(link: ClaudeLink, control: Control, mode: string): Promise<void> {
  const remember = (value?: string) => link.step(() => Object.assign(link.memory, { mode: value }));
  const before = link.memory.mode;
  // Remembered first, so that the frame which echoes it is not taken for a change of the agent's own.
  remember(mode);
  try {
    const answer = await control.call({ subtype: 'set_permission_mode', mode: mode as PermissionMode });
    remember(z.object({ mode: z.string().catch(mode) }).parse(answer).mode);
  } catch (error) {
    remember(before);
    throw error;
  }
}

async function setMcpServers(link: ClaudeLink, control: Control, given: Record<string, unknown>): Promise<void> {
  const servers = given as Record<string, McpServerConfigForProcessTransport>;
  const answer = await control.call({ subtype: 'mcp_set_servers', servers });
  const { errors } = z.object({ errors: z.record(z.string(), z.unknown()).catch({}) }).parse(answer);
  // The agent's own words may quote a server's address or command, which may hold a secret.
  for (const name of Object.keys(errors))
    link.emit({ type: 'notice', kind: 'warning', text: `The MCP server ${name} did not connect.` });
}

/** The runtime has already checked that the user trusts the folder. */
async function setFolder(link: ClaudeLink, control: Control, path: string): Promise<void> {
  const remember = (folder?: string) => link.step(() => Object.assign(link.memory, { folder }));
  const before = link.memory.folder;
  // During a turn Claude Code refuses the call, even for the folder that it is in.
  if (before === path) return;
  remember(undefined);
  const outcome = z.object({
    status: z.string(),
    directory: z.string().optional(),
    message: maybeText,
    reason: maybeText,
  });
  let answer = outcome.parse(await control.call({ subtype: 'set_cwd', path }));
  if (answer.status === 'needs_trust') {
    answer = outcome.parse(
      await control.call({ subtype: 'set_cwd', path, trust_accepted: true, trusted_directory: answer.directory }),
    );
  }
  remember(answer.status === 'ok' ? path : before);
  if (answer.status !== 'ok') throw new Error(answer.message ?? answer.reason ?? answer.status);
}
