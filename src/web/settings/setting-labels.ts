import type { SettingName, SettingsPatch } from '../../protocol/settings.ts';
import { SETTING_LABELS } from '../../protocol/transcript-wording.ts';

export const TIMING_LABELS = {
  now: 'Applies at once',
  next_turn: 'Applies from the next turn',
  new_process: 'Restarts the agent',
};

export const nameSettings = (patch: SettingsPatch): string =>
  Object.keys(patch)
    .map((name) => SETTING_LABELS[name as SettingName])
    .join(', ');
