import * as z from 'zod';
import type { Offer } from '../../protocol/agents.ts';

export const HOW_TO_LOG_IN = 'Run `claude auth login` in a terminal (or set ANTHROPIC_API_KEY), and try again.';

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];

export const PERMISSION_MODES: Offer['permissionModes'] = [
  { id: 'default', name: 'Ask', description: 'Asks before edits and commands', asks: true },
  { id: 'acceptEdits', name: 'Accept edits', description: 'Edits files unasked; asks before commands', asks: false },
  { id: 'plan', name: 'Plan', description: 'Changes nothing until you approve a plan', asks: true },
  { id: 'auto', name: 'Auto', description: 'A classifier decides what needs asking', asks: false },
  { id: 'dontAsk', name: "Don't ask", description: 'Denies whatever is not already allowed', asks: true },
  { id: 'bypassPermissions', name: 'Bypass', description: 'Never asks', asks: false },
];

const text = z.string();
const account = z
  .object({ email: text, subscriptionType: text, tokenSource: text, apiKeySource: text, apiProvider: text })
  .partial();

export const handshakeSchema = z.object({
  commands: z.array(z.object({ name: text, description: text })),
  models: z.array(
    z.object({
      value: text,
      resolvedModel: text.optional(),
      displayName: text,
      description: text,
      supportedEffortLevels: z.array(text).optional(),
    }),
  ),
  account,
  claude_code_version: text.optional(),
  current_permission_mode: text.optional(),
});

export function offerOf(handshake: z.output<typeof handshakeSchema>): Offer {
  return {
    // "default" is what leaving the model unset means.
    models: handshake.models
      .filter(({ value }) => value !== 'default')
      .map(({ value, resolvedModel, displayName, description, supportedEffortLevels = [] }) => ({
        id: value,
        name: displayName,
        description,
        resolved: resolvedModel,
        efforts: supportedEffortLevels,
      })),
    permissionModes: PERMISSION_MODES,
    commands: handshake.commands
      .filter(({ name }) => !name.startsWith('__'))
      .map(({ name, description }) => ({ id: name, name, description })),
    login: loginOf(handshake.account),
    version: handshake.claude_code_version,
  };
}

/** A key in the environment wins over a subscription, and is billed apart from it, so it is named first. */
function loginOf({
  email,
  subscriptionType,
  tokenSource,
  apiKeySource,
  apiProvider,
}: z.output<typeof account>): Offer['login'] {
  const isSet = (source?: string) => source !== undefined && source !== 'none';
  const detail =
    (apiProvider && apiProvider !== 'firstParty' && `Through ${apiProvider}`) ||
    (isSet(apiKeySource) && `API key from ${apiKeySource}`) ||
    [email, subscriptionType].filter(Boolean).join(', ') ||
    (isSet(tokenSource) && `Token from ${tokenSource}`);
  return detail ? { state: 'logged_in', detail } : { state: 'logged_out', detail: HOW_TO_LOG_IN };
}
