// An agent must not approve itself. This is a guard rail: a shell that the user allowed has the user's rights.
import { MARKER_VARIABLE } from '../process/marker.ts';
import type { Offer } from '../protocol/agents.ts';
import { HoldfastError } from '../protocol/errors.ts';
import type { SettingName, SettingsPatch } from '../protocol/settings.ts';

const GUARDED: SettingName[] = ['sandbox', 'extraArgs', 'env', 'mcpServers', 'spendingLimit'];

export const isAgent = (): boolean => process.env[MARKER_VARIABLE] !== undefined;

export function refuseAgent(action: string): void {
  if (isAgent()) throw new HoldfastError('forbidden', `An agent may not ${action}. Ask the person to do it.`);
}

export async function refuseLoosening(settings: SettingsPatch, offer: () => Promise<Offer | undefined>): Promise<void> {
  if (!isAgent()) return;
  for (const name of GUARDED) if (settings[name] !== undefined) refuseAgent(`change ${name}`);
  const mode = settings.permissionMode;
  if (mode === undefined) return;
  // The user's own default may be any mode, so a return to it is refused too.
  const asks = mode !== null && (await offer())?.permissionModes.find(({ id }) => id === mode)?.asks;
  if (!asks) refuseAgent('choose a permission mode that may ask less');
}

/** What the caller's agent is to run under. An agent's own is not passed on: it could name another configuration. */
export const callerEnvironment = (): Record<string, string> | undefined =>
  isAgent() ? undefined : ({ ...process.env } as Record<string, string>);
