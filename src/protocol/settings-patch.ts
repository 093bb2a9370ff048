import type { Settings, SettingsPatch } from './settings.ts';

/** Stands for a value that may be a secret. Sent back in a change, it keeps the value that it stands for. */
export const HIDDEN = '[hidden]';

export const SECRET_SETTINGS = ['env', 'mcpServers'] as const;

/** JSON drops what is undefined, so a change must mean the same without it. */
export const given = <Change extends object>(change: Change): Change =>
  Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined)) as Change;

export function applyPatch(settings: Settings, patch: SettingsPatch): Settings {
  const merged = Object.entries({ ...settings, ...given(patch) });
  return Object.fromEntries(merged.filter(([, value]) => value !== null)) as Settings;
}

export function hideSecrets<Values extends SettingsPatch>(settings: Values): Values {
  const shown = { ...settings };
  for (const name of SECRET_SETTINGS) {
    const values = settings[name];
    if (values) shown[name] = Object.fromEntries(Object.keys(values).map((key) => [key, HIDDEN]));
  }
  return shown;
}
