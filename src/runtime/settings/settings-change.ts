import { isDeepStrictEqual } from 'node:util';
import type { Adapter } from '../../agents/adapter.ts';
import type { Offer } from '../../protocol/agents.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import type { SettingName, Settings, SettingsPatch } from '../../protocol/settings.ts';
import { applyPatch, HIDDEN, SECRET_SETTINGS } from '../../protocol/settings-patch.ts';
import type { Context } from '../context.ts';
import { trustedFolder } from '../folders.ts';

/** A checked change to a session's settings. */
export interface SettingsChange {
  next: Settings;
  /** The settings whose value differs. */
  names: SettingName[];
}

/** The model goes first: it is the likeliest to be refused, and decides which efforts exist. */
export const inApplyOrder = (names: SettingName[]): SettingName[] =>
  names.toSorted((one, other) => Number(other === 'model') - Number(one === 'model'));

export function planChange(
  context: Context,
  adapter: Adapter,
  current: Settings,
  patch: SettingsPatch,
  pending?: SettingsPatch | null,
): SettingsChange {
  const next = applyPatch(current, patch);
  if (patch.cwd !== undefined) next.cwd = trustedFolder(context, patch.cwd);
  for (const name of SECRET_SETTINGS) {
    const given = patch[name];
    if (given) Object.assign(next, { [name]: reveal(name, given, { ...current[name], ...pending?.[name] }) });
  }
  const names = (Object.keys(patch) as SettingName[]).filter((name) => !isDeepStrictEqual(current[name], next[name]));
  const unknown = names.find((name) => !adapter.capabilities.settings[name]);
  if (unknown === 'cwd') {
    throw new HoldfastError('unsupported', `${adapter.name} cannot move to another folder. Start a session there.`);
  }
  if (unknown) {
    const known = Object.keys(adapter.capabilities.settings).join(', ');
    throw new HoldfastError('invalid_request', `${unknown}: ${adapter.name} has no such setting. It has ${known}.`);
  }
  adapter.validate?.(next);
  return { next, names: inApplyOrder(names) };
}

/** Puts back the values that a client was not shown, and sent back as it saw them. */
function reveal(setting: string, given: Record<string, unknown>, current: Record<string, unknown>) {
  const revealed = Object.entries(given).map(([key, value]) => {
    if (value !== HIDDEN) return [key, value];
    if (Object.hasOwn(current, key)) return [key, current[key]];
    throw new HoldfastError('invalid_request', `${setting}.${key}: it has no value to keep, so give one`);
  });
  return Object.fromEntries(revealed);
}

/** Agents accept an unknown effort in silence, so it is checked against what they offer. */
export function checkEffort({ next, names }: SettingsChange, offer: Offer | null, modelInForce?: string): void {
  if (!offer || next.effort === undefined || !names.includes('effort')) return;
  const model = names.includes('model') ? next.model : (next.model ?? modelInForce);
  const known = offer.models.filter(({ id, resolved }) => model !== undefined && (id === model || resolved === model));
  const candidates = known.length > 0 ? known : offer.models;
  if (candidates.some(({ effortsUnknown }) => effortsUnknown)) return;
  const efforts = new Set(candidates.flatMap(({ efforts }) => efforts));
  if (efforts.has(next.effort) || (known.length === 0 && efforts.size === 0)) return;
  const accepted = efforts.size > 0 ? `it accepts ${[...efforts].join(', ')}` : 'it has no levels of effort';
  throw new HoldfastError('invalid_request', `effort: "${next.effort}" is not on offer for this model; ${accepted}`);
}

export const patchOf = ({ next, names }: SettingsChange): SettingsPatch =>
  Object.fromEntries(names.map((name) => [name, next[name] ?? null]));

export const secretsOf = ({ env, mcpServers }: Settings) => ({ env, mcpServers });
