import { join } from 'node:path';
import type { SettingName } from '../../protocol/settings.ts';
import type { LaunchContext } from '../adapter.ts';
import type { Control } from './control.ts';
import { NO_TIMEOUT_MS } from './launch.ts';
import type { ClaudeLink } from './memory.ts';
import { handshakeSchema, offerOf } from './offer.ts';
import { blockCancelled } from './schedules.ts';
import { applySetting, defaultMode, readSettings, reportInForce } from './settings.ts';

/** These have no launch option, or, for MCP servers, one that could not be undone in place. */
const SET_AFTER_LAUNCH = ['effort', 'ultracode', 'thinking', 'mcpServers'] as const;

export const configFolderOf = ({ env }: Pick<LaunchContext, 'env'>): string =>
  env.CLAUDE_CONFIG_DIR ?? join(env.HOME ?? '', '.claude');

export async function start(link: ClaudeLink, control: Control, context: LaunchContext): Promise<void> {
  const { settings, env, conversation } = context;
  const tempFolder = env.CLAUDE_CODE_TMPDIR ?? (process.platform === 'linux' ? env.TMPDIR : undefined);
  link.step(() =>
    Object.assign(link.memory.launch, {
      appendedPrompt: settings.systemPrompt,
      model: env.ANTHROPIC_MODEL,
      tempFolder,
    }),
  );
  const greeting = control.call(control.initializeRequest());
  const { cancelledSchedules } = link.memory;
  if (Object.keys(cancelledSchedules).length > 0) control.tell(blockCancelled(cancelledSchedules));
  const [answer, known] = await Promise.all([greeting, readSettings(control)]);
  const handshake = handshakeSchema.parse(answer);
  const timeoutMs = Number(
    known.effective.env?.BASH_DEFAULT_BACKGROUND_TIMEOUT_MS ?? env.BASH_DEFAULT_BACKGROUND_TIMEOUT_MS,
  );
  link.step(() => {
    link.offer(offerOf(handshake));
    link.memory.mode = handshake.current_permission_mode;
    link.memory.launch.shellTimeoutMs = timeoutMs < NO_TIMEOUT_MS ? timeoutMs : undefined;
    link.memory.folder = settings.cwd;
    link.memory.launch.defaults = known.applied;
    link.memory.launch.configFolder = configFolderOf(context);
  });

  const names: SettingName[] = SET_AFTER_LAUNCH.filter((name) => settings[name] !== undefined);
  // Left to itself, Claude Code may pick a mode that does not ask, and resumes with the conversation's last model.
  if (link.memory.mode !== (settings.permissionMode ?? defaultMode(known))) names.push('permissionMode');
  if (conversation && settings.model === undefined) names.unshift('model');
  for (const name of names) await applySetting(link, control, settings, name);
  reportInForce(link, names.length > 0 ? await readSettings(control) : known);
}
