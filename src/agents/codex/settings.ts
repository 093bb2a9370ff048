import * as z from 'zod';
import type { Offer } from '../../protocol/agents.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import type { Settings } from '../../protocol/settings.ts';
import type { JsonRpc } from '../json-rpc.ts';
import { PERMISSION_MODES, SANDBOXES } from './offer.ts';

const text = z.string().nullish();
const flag = z.boolean().optional();
const configSchema = z.object({
  model: text,
  model_reasoning_effort: text,
  model_reasoning_summary: text,
  developer_instructions: text,
  approval_policy: z.unknown().optional(),
  approvals_reviewer: text,
  default_permissions: text,
  sandbox_mode: text,
  sandbox_workspace_write: z
    .object({
      writable_roots: z.array(z.string()).optional(),
      network_access: flag,
      exclude_tmpdir_env_var: flag,
      exclude_slash_tmp: flag,
    })
    .nullish(),
});

/** The user's own configuration, as Codex sees it from a folder. */
export type Config = z.infer<typeof configSchema>;

export const readConfig = async (rpc: JsonRpc, cwd: string): Promise<Config> =>
  z.object({ config: configSchema }).parse(await rpc.call('config/read', { cwd })).config;

/** The answer to `readConfig` is all of config.toml, keys included. */
export const holdsConfig = (result: unknown): boolean => !!result && Object.hasOwn(result, 'config');

function requireOneOf(name: string, value: unknown, choices: unknown[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw new HoldfastError('invalid_request', `${name}: must be one of ${choices.join(', ')}`);
}

export function validate({ permissionMode, sandbox }: Settings): void {
  requireOneOf(
    'permissionMode',
    permissionMode,
    PERMISSION_MODES.map(({ id }) => id),
  );
  requireOneOf('sandbox', sandbox, [...SANDBOXES.map(({ id }) => id), true, false]);
}

function sandboxOf({ sandbox }: Settings, config: Config) {
  if (sandbox === undefined && config.default_permissions) return { permissions: config.default_permissions };
  const mode = sandbox ?? config.sandbox_mode;
  if (mode === 'danger-full-access' || mode === false) return { sandboxPolicy: { type: 'dangerFullAccess' } };
  if (mode !== 'workspace-write' && mode !== true) return { sandboxPolicy: { type: 'readOnly' } };
  const options = config.sandbox_workspace_write;
  return {
    sandboxPolicy: {
      type: 'workspaceWrite',
      writableRoots: options?.writable_roots,
      networkAccess: options?.network_access,
      excludeTmpdirEnvVar: options?.exclude_tmpdir_env_var,
      excludeSlashTmp: options?.exclude_slash_tmp,
    },
  };
}

/**
 * Every value is spelled out, since Codex has no way back to a default. Where neither the session nor the user's
 * configuration says otherwise, the agent only reads, and a person is asked for the rest.
 */
export function resolveSettings(settings: Settings, config: Config, models: Offer['models']) {
  const model = settings.model ?? config.model ?? models[0]?.id;
  const effort = settings.effort ?? config.model_reasoning_effort ?? undefined;
  const plans = settings.permissionMode === 'plan';
  const approvalPolicy = (plans ? undefined : settings.permissionMode) ?? config.approval_policy ?? 'on-request';
  const permissionMode = settings.permissionMode ?? (typeof approvalPolicy === 'string' ? approvalPolicy : undefined);
  return {
    inForce: { model, effort, permissionMode },
    update: {
      cwd: settings.cwd,
      approvalPolicy,
      approvalsReviewer: config.approvals_reviewer ?? 'user',
      summary: config.model_reasoning_summary ?? 'auto',
      // Unlike the plain `effort` field, this one can be cleared.
      collaborationMode: { mode: plans ? 'plan' : 'default', settings: { model, reasoning_effort: effort } },
      ...sandboxOf(settings, config),
    },
  };
}
