import * as z from 'zod';
import type { Offer } from '../../protocol/agents.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { asRefusal, type JsonRpc, RpcError } from '../json-rpc.ts';

export const CLIENT_NAME = 'holdfast';

export const PERMISSION_MODES: Offer['permissionModes'] = [
  { id: 'on-request', name: 'Ask when needed', description: 'Asks to go beyond its sandbox', asks: true },
  {
    id: 'untrusted',
    name: 'Always ask',
    description: 'Asks before each edit, and each command not known to be safe',
    asks: true,
  },
  { id: 'plan', name: 'Plan', description: 'Explores and asks questions, then proposes a plan', asks: true },
  { id: 'never', name: 'Never ask', description: 'Does what its sandbox allows, and no more', asks: false },
];

export const SANDBOXES = [
  { id: 'read-only', name: 'Read only' },
  { id: 'workspace-write', name: 'Write in the folder' },
  { id: 'danger-full-access', name: 'No sandbox' },
];

const text = z.string();
const modelsSchema = z.object({
  data: z.array(
    z.object({
      model: text,
      displayName: text,
      description: text,
      isDefault: z.boolean(),
      supportedReasoningEfforts: z.array(z.object({ reasoningEffort: text })),
    }),
  ),
});
const accountSchema = z.object({
  account: z.object({ type: text, email: text.nullish(), planType: text.nullish() }).nullish(),
  requiresOpenaiAuth: z.boolean(),
});

/** Gives Codex's version. Background terminals and changes of settings are in its experimental API. */
export async function shakeHands(rpc: JsonRpc): Promise<string | undefined> {
  const hello = {
    clientInfo: { name: CLIENT_NAME, title: 'Holdfast', version: '1' },
    capabilities: { experimentalApi: true },
  };
  const { userAgent } = z.object({ userAgent: text }).parse(await rpc.call('initialize', hello));
  rpc.notify('initialized');
  return /\/(\S+)/.exec(userAgent)?.[1];
}

/** Any Codex refuses a call with no arguments, and one that is too old says that it has no such call. */
export async function requireRecent(rpc: JsonRpc, version = ''): Promise<void> {
  const calls = ['thread/settings/update', 'thread/backgroundTerminals/terminate'];
  const refusals = await Promise.all(calls.map((method) => rpc.call(method, {}).catch(asRefusal)));
  if (!refusals.join().includes('unknown variant')) return;
  throw new HoldfastError(
    'unsupported',
    `Codex ${version} is too old for Holdfast. Update it with \`npm install -g @openai/codex\`.`,
  );
}

/** The default model comes first. */
export async function listModels(rpc: JsonRpc): Promise<Offer['models']> {
  return modelsSchema
    .parse(await rpc.call('model/list', {}))
    .data.toSorted((a, b) => Number(b.isDefault) - Number(a.isDefault))
    .map(({ model, displayName, description, supportedReasoningEfforts }) => ({
      id: model,
      name: displayName,
      description,
      efforts: supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort),
    }));
}

export async function readLogin(rpc: JsonRpc): Promise<Offer['login']> {
  const answer = await rpc.call('account/read', {}).catch(asRefusal);
  // Checking a ChatGPT login takes the network, which may be back by the first message.
  if (answer instanceof RpcError)
    return { state: 'unknown', detail: `Codex could not check its login: ${answer.message}` };
  const { account, requiresOpenaiAuth } = accountSchema.parse(answer);
  if (account) {
    const kind = { apiKey: 'An API key', chatgpt: 'ChatGPT' }[account.type] ?? account.type;
    return { state: 'logged_in', detail: [kind, account.planType, account.email].filter(Boolean).join(', ') };
  }
  return requiresOpenaiAuth
    ? { state: 'logged_out', detail: 'Codex is not logged in. Run `codex login`.' }
    : { state: 'logged_in', detail: 'The model provider in config.toml' };
}
