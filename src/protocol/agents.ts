import * as z from 'zod';
import { settingNameSchema } from './settings.ts';

const choiceSchema = z.object({ id: z.string(), name: z.string(), description: z.string().optional() });

/** What an adapter can do. The page draws its controls from this. */
export const capabilitiesSchema = z.object({
  /** The settings that the agent has, and when a change to each takes effect. */
  settings: z.partialRecord(settingNameSchema, z.enum(['now', 'next_turn', 'new_process'])),
  /** A message can join a running turn. Without this, a steered message is queued. */
  steer: z.boolean(),
  /** It reports its background tasks, and stops one on request. */
  tasks: z.boolean(),
  moveToBackground: z.boolean(),
  import: z.boolean(),
  fork: z.boolean(),
  rewindFiles: z.boolean(),
});

/** What a running agent says that it offers. */
export const offerSchema = z.object({
  models: z.array(
    choiceSchema.extend({
      /** The name that the agent reports while this model is in force. */
      resolved: z.string().optional(),
      efforts: z.array(z.string()),
      /** The agent tells this model's efforts only once it is chosen. */
      effortsUnknown: z.boolean().optional(),
    }),
  ),
  /** `asks` is false for a mode that lets the agent do more unasked than its default does. */
  permissionModes: z.array(choiceSchema.extend({ asks: z.boolean() })),
  sandboxes: z.array(choiceSchema).optional(),
  /** Slash commands, with no slash in `id`. */
  commands: z.array(choiceSchema),
  /** `detail` names the login in use, or says how to log in. */
  login: z.object({ state: z.enum(['logged_in', 'logged_out', 'unknown']), detail: z.string() }),
  version: z.string().optional(),
});

export const agentInfoSchema = offerSchema.extend({
  id: z.string(),
  name: z.string(),
  installed: z.boolean(),
  /** Why it cannot run: what was tried, and what to do. */
  problem: z.string().optional(),
  capabilities: capabilitiesSchema,
});

/** A conversation that the user began in the agent's own terminal program. */
export const conversationSchema = z.object({
  agent: z.string(),
  id: z.string(),
  title: z.string(),
  cwd: z.string(),
  updatedAt: z.number(),
  /** The session that already continues it. */
  sessionId: z.string().optional(),
});

export type Capabilities = z.infer<typeof capabilitiesSchema>;
export type Offer = z.infer<typeof offerSchema>;
export type AgentInfo = z.infer<typeof agentInfoSchema>;
export type Conversation = z.infer<typeof conversationSchema>;
