import * as z from 'zod';
import { settingsPatchSchema } from './settings.ts';

export const attachmentSchema = z.object({ id: z.uuid(), name: z.string(), mediaType: z.string(), size: z.number() });

/** A message that Holdfast has stored and the agent has not taken into a turn yet. */
export const waitingMessageSchema = z.object({
  id: z.string(),
  /** The start of its text; `getMessage` gives all of it. */
  preview: z.string(),
  attachments: z.array(attachmentSchema),
  settings: settingsPatchSchema.optional(),
  /** `queued` goes when the agent yields, `held` waits for a person, and `sent` is with the agent. */
  state: z.enum(['queued', 'held', 'sent']),
  /** Why it is held. */
  reason: z.string().optional(),
  /** It stays queued until this time. */
  sendAt: z.number().optional(),
});

export type Attachment = z.infer<typeof attachmentSchema>;
export type WaitingMessage = z.infer<typeof waitingMessageSchema>;
