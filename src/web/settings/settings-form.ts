import { messageOf } from '../../protocol/errors.ts';
import type { SettingName, SettingsPatch } from '../../protocol/settings.ts';

/** The settings that are edited as one piece of text. Empty text stands for the default. */
export type TextName = Exclude<SettingName, 'env' | 'effort' | 'permissionMode'>;
export type Variables = [name: string, value: string][];

export interface SettingsForm {
  texts: Partial<Record<TextName, string>>;
  variables?: Variables;
}

export function textOf(name: TextName, settings: SettingsPatch): string {
  const value = settings[name] ?? '';
  if (Array.isArray(value)) return value.join('\n');
  return typeof value === 'object' ? JSON.stringify(value, null, 2) : String(value);
}

const switchOf = (text: string) => text === 'true';

const PARSERS: { [Name in TextName]: (text: string) => SettingsPatch[Name] | Promise<SettingsPatch[Name]> } = {
  cwd: (text) => text,
  model: (text) => text,
  systemPrompt: (text) => text,
  thinking: switchOf,
  ultracode: switchOf,
  wakeOnTaskEnd: switchOf,
  sandbox: (text) => (text === 'true' || text === 'false' ? switchOf(text) : text),
  extraArgs: (text) => text.split(/\s*\n\s*/),
  spendingLimit(text) {
    const dollars = Number(
      text
        .replace(/^\$|\$$/, '')
        .replace(/,(\d{1,2})$/, '.$1')
        .replaceAll(',', ''),
    );
    if (!(dollars > 0 && Number.isFinite(dollars)))
      throw new Error('The spending limit must be an amount above zero, such as 20.');
    return dollars;
  },
  async mcpServers(text) {
    const { default: json5 } = await import('json5');
    try {
      const parsed = json5.parse(text);
      // Most servers' instructions show a whole configuration file.
      return parsed.mcpServers ?? parsed;
    } catch (error) {
      throw new Error(`The MCP servers are not valid JSON. ${messageOf(error).replace('JSON5: ', 'It has an ')}.`);
    }
  },
};

function environmentOf(variables: Variables) {
  const filled = variables.filter(([name, value]) => name.trim() || value);
  if (filled.some(([name]) => !name.trim())) throw new Error('Each environment variable needs a name.');
  return filled.length > 0 ? Object.fromEntries(filled.map(([name, value]) => [name.trim(), value])) : null;
}

/** Holds only what differs from `settings`, so that a field left alone never restarts an agent. */
export async function changeOf({ texts, variables }: SettingsForm, settings: SettingsPatch): Promise<SettingsPatch> {
  const change: Record<string, unknown> = {};
  for (const [name, typed] of Object.entries(texts) as [TextName, string][]) {
    const text = typed.trim();
    if (name === 'cwd' && !text) throw new Error('A session needs a working folder.');
    change[name] = text ? await PARSERS[name](text) : null;
  }
  if (variables) change.env = environmentOf(variables);
  const differs = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(settings[name as SettingName] ?? null);
  return Object.fromEntries(Object.entries(change).filter(differs));
}
