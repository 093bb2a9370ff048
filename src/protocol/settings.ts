import * as z from 'zod';
import { LIMITS, nestsTooDeep } from './limits.ts';

const argument = z.string().regex(/^[^\0]*$/, 'must not contain a NUL character');
const name = argument.min(1).max(4096);
const config = z
  .record(z.string(), z.unknown())
  .refine((value) => !nestsTooDeep(value), `must not nest more than ${LIMITS.nesting} levels deep`);

export const settingsSchema = z.object({
  /** The working folder: an absolute path, or one that starts with `~`. */
  cwd: name,
  model: name.optional(),
  effort: name.optional(),
  permissionMode: name.optional(),
  thinking: z.boolean().optional(),
  ultracode: z.boolean().optional(),
  /** Servers beside the user's own, by name. Shown with each configuration hidden. */
  mcpServers: z.record(name, z.union([config, z.string()])).optional(),
  /** Variables added to the agent's environment. Shown with each value hidden. */
  env: z.record(z.string().regex(/^[^=\0]+$/), argument).optional(),
  /** Added to the agent's own system prompt. */
  systemPrompt: z.string().optional(),
  sandbox: z.union([z.boolean(), name, config]).optional(),
  /** Extra options for the agent's command line. */
  extraArgs: z.array(argument).optional(),
  /** US dollars for the whole session. It holds also while no server is up. */
  spendingLimit: z.number().positive().optional(),
  /** For agents that do not wake by themselves: whether a task's end starts a turn. On by default. */
  wakeOnTaskEnd: z.boolean().optional(),
});

export type Settings = z.infer<typeof settingsSchema>;
export type SettingName = keyof Settings;

/** A change to settings. Each value replaces the old one whole, and `null` returns it to its default. */
export type SettingsPatch = { [Name in Exclude<SettingName, 'cwd'>]?: Settings[Name] | null } & { cwd?: string };

export const settingsPatchSchema = z.strictObject({
  ...Object.fromEntries(Object.entries(settingsSchema.shape).map(([key, value]) => [key, value.nullable()])),
  cwd: name.optional(),
}) as z.ZodType<SettingsPatch, SettingsPatch>;

export const settingNameSchema = settingsSchema.keyof();
