import { AGENT_METHODS } from '@agentclientprotocol/sdk';
import { HoldfastError } from '../../protocol/errors.ts';
import { byId } from '../../protocol/fold.ts';
import type { SettingName, Settings } from '../../protocol/settings.ts';
import type { JsonRpc } from '../json-rpc.ts';
import { type SessionReport, sessionSchema } from './frames.ts';
import { type AcpLink, type Memory, PICKED, type Picked, type Picker } from './memory.ts';

const CATEGORIES = { model: 'model', effort: 'thought_level', permissionMode: 'mode' };

/** The protocol does not say what a mode allows, so only these names and the default count as careful. */
const CAREFUL_MODES = ['default', 'ask', 'plan', 'read-only'];

function pickersIn({ configOptions = [], models, modes }: SessionReport): Memory['pickers'] {
  const pickers: Memory['pickers'] = {};
  if (modes) pickers.permissionMode = { current: modes.currentModeId, choices: modes.availableModes };
  if (models) {
    const choices = models.availableModels.map(({ modelId, ...rest }) => ({ id: modelId, ...rest }));
    pickers.model = { current: models.currentModelId, choices };
  }
  for (const name of PICKED) {
    const option = configOptions.find(({ category }) => category === CATEGORIES[name]);
    if (!option) continue;
    const values = option.options.flatMap((entry) => ('options' in entry ? entry.options : entry));
    const choices = values.map(({ value, ...rest }) => ({ id: value, ...rest }));
    pickers[name] = { configId: option.id, current: option.currentValue, choices };
  }
  return pickers;
}

/** Takes in what the agent says of its options. A list of `configOptions` replaces the last one whole. */
export function learnPickers(link: AcpLink, report: SessionReport): void {
  const { memory } = link;
  const kept = Object.entries(memory.pickers).filter(([, { configId }]) => !configId || !report.configOptions);
  memory.pickers = { ...Object.fromEntries(kept), ...pickersIn(report) };
  for (const name of PICKED) memory.defaults[name] ??= memory.pickers[name]?.current;
  const { model, effort } = memory.pickers;
  if (model) memory.efforts[model.current] = effort?.choices.map(({ id }) => id) ?? [];
  reportPickers(link);
}

export function learnCurrent(link: AcpLink, name: Picked, current: string): void {
  const picker = link.memory.pickers[name];
  if (picker) picker.current = current;
  reportPickers(link);
}

export function reportPickers(link: AcpLink): void {
  const { pickers, efforts, defaults, commands, version } = link.memory;
  if (PICKED.some((name) => pickers[name]?.current !== link.state.inForce[name])) {
    const inForce = Object.fromEntries(PICKED.map((name) => [name, pickers[name]?.current]));
    link.emit({ type: 'settings.reported', inForce });
  }
  link.offer({
    models: (pickers.model?.choices ?? []).map((model) => ({
      ...model,
      efforts: efforts[model.id] ?? [],
      effortsUnknown: !efforts[model.id],
    })),
    permissionModes: (pickers.permissionMode?.choices ?? []).map((mode) => ({
      ...mode,
      asks: mode.id === defaults.permissionMode || CAREFUL_MODES.includes(mode.id),
    })),
    commands,
    login: { state: 'logged_in', detail: "The agent's own login or key" },
    version,
  });
}

function callThatSets(name: Picked, { configId }: Picker, value: string): [method: string, params: object] {
  if (configId) return [AGENT_METHODS.session_set_config_option, { configId, value }];
  // Gemini CLI still uses `session/set_model`, which the protocol has dropped.
  return name === 'model'
    ? ['session/set_model', { modelId: value }]
    : [AGENT_METHODS.session_set_mode, { modeId: value }];
}

/** Puts the named settings in force. An earlier effort that this model lacks is passed over, not refused. */
export async function applyPicked(
  link: AcpLink,
  rpc: JsonRpc,
  settings: Settings,
  names: SettingName[],
): Promise<void> {
  for (const name of PICKED) {
    const named = names.includes(name);
    if (!named && !(name === 'effort' && settings.effort)) continue;
    const { sessionId, pickers, defaults } = link.memory;
    const picker = pickers[name];
    const value = settings[name] ?? defaults[name];
    // Once the model has spoken, the mode that was last named may be its invention.
    const isUnsure = name === 'permissionMode' && !picker?.configId && link.memory.prompted;
    if (value === undefined || (value === picker?.current && !isUnsure)) continue;

    const isEarlierEffort = name === 'effort' && (!named || value === link.state.settings.effort);
    const demanded = settings[name] !== undefined && !isEarlierEffort;
    if (!demanded && !byId(picker?.choices ?? [], value)) continue;
    if (!picker) throw new HoldfastError('settings_refused', `The agent offers no choice of ${name} here.`);
    const [method, params] = callThatSets(name, picker, value);
    const report = sessionSchema.safeParse(await rpc.call(method, { sessionId, ...params })).data;
    link.step(() => (report?.configOptions ? learnPickers(link, report) : learnCurrent(link, name, value)));
  }
}
