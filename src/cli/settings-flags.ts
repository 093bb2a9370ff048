import { type Command, InvalidArgumentError, Option } from 'commander';
import { HoldfastError } from '../protocol/errors.ts';
import type { Session } from '../protocol/session.ts';
import type { SettingName, Settings, SettingsPatch } from '../protocol/settings.ts';
import { HIDDEN, SECRET_SETTINGS } from '../protocol/settings-patch.ts';
import { absolute } from './data-dir.ts';
import { dollars, repeated } from './parsers.ts';

/** The name of each setting's flag. */
export const FLAGS: Record<SettingName, string> = {
  cwd: 'cwd',
  model: 'model',
  effort: 'effort',
  permissionMode: 'permission-mode',
  thinking: 'thinking',
  ultracode: 'ultracode',
  env: 'env',
  mcpServers: 'mcp-server',
  systemPrompt: 'system-prompt',
  sandbox: 'sandbox',
  extraArgs: 'extra-arg',
  spendingLimit: 'spending-limit',
  wakeOnTaskEnd: 'wake-on-task-end',
};

export function addSettingsFlags(command: Command): Command {
  const flag = (name: SettingName, value: string, help: string) => new Option(`--${FLAGS[name]} ${value}`, help);
  const options = [
    flag('model', '<name>', "the model, by the agent's own name for it"),
    flag('effort', '<level>', 'how hard it thinks'),
    flag('permissionMode', '<mode>', "what it may do unasked; `holdfast doctor` lists each agent's modes"),
    flag('cwd', '<folder>', 'the folder to work in'),
    flag('thinking', '<on|off>', 'extended thinking').argParser(onOrOff),
    flag('ultracode', '<on|off>', 'ultracode').argParser(onOrOff),
    flag('env', '<NAME[=value]>', "add a variable, by default with this shell's value; may be repeated").argParser(
      variable,
    ),
    flag('mcpServers', '<name=json>', 'add an MCP server; may be repeated').argParser(mcpServer),
    flag('systemPrompt', '<text>', "text to add to the agent's system prompt"),
    flag('sandbox', '<value>', "on, off, one of the agent's own sandboxes, or JSON").argParser(sandbox),
    flag('extraArgs', '<option>', "an option for the agent's command line; may be repeated").argParser(repeated),
    flag('spendingLimit', '<dollars>', 'the most that the session may spend').argParser(dollars),
    flag('wakeOnTaskEnd', '<on|off>', "whether a task's end starts a turn, where Holdfast does the waking").argParser(
      onOrOff,
    ),
  ];
  for (const option of options) command.addOption(option.helpGroup('Settings:'));
  return command;
}

const SWITCH = new Map([
  ['on', true],
  ['true', true],
  ['off', false],
  ['false', false],
]);

function onOrOff(text: string): boolean {
  return SWITCH.get(text.toLowerCase()) ?? refuse('Give on or off.');
}

function sandbox(text: string): unknown {
  return SWITCH.get(text.toLowerCase()) ?? (text.trim().startsWith('{') ? json(text) : text);
}

function variable(text: string, earlier: Settings['env']): Settings['env'] {
  const [name, value = process.env[name]] = split(text);
  return { ...earlier, [name]: value ?? refuse(`${name} is not set here, so give NAME=value.`) };
}

function mcpServer(text: string, earlier: Record<string, unknown> | undefined): Record<string, unknown> {
  const [name, config = ''] = split(text);
  return { ...earlier, [name]: json(config) };
}

function split(text: string): [name: string, value?: string] {
  const at = text.indexOf('=');
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return refuse('Give its configuration as JSON.');
  }
}

function refuse(advice: string): never {
  throw new InvalidArgumentError(advice);
}

/**
 * The change that the flags ask for. A variable or an MCP server joins those that the session has, or is about to have.
 * `--reset` takes a flag's name, or one entry, as in `env.NAME`.
 */
export function settingsFrom(command: Command, session?: Session, host = session?.host): SettingsPatch {
  const patch: Record<string, unknown> = {};
  for (const [name, flag] of Object.entries(FLAGS)) {
    const value = command.getOptionValue(new Option(`--${flag}`).attributeName());
    // Only the other machine can resolve a path of its own.
    if (value !== undefined) patch[name] = name === 'cwd' && !host ? absolute(value) : value;
  }
  const resets = ((command.getOptionValue('reset') ?? []) as string[]).map(parseReset);
  const latest = { ...session?.settings, ...session?.pendingSettings };
  for (const name of SECRET_SETTINGS) {
    const dropped = resets.flatMap(({ setting, entry }) => (setting === name && entry ? entry : []));
    if (!patch[name] && dropped.length === 0) continue;
    const kept = Object.keys(latest[name] ?? {}).filter((entry) => !dropped.includes(entry));
    patch[name] = { ...Object.fromEntries(kept.map((entry) => [entry, HIDDEN])), ...(patch[name] as object) };
  }
  for (const { setting, entry } of resets) if (!entry) patch[setting] = null;
  return patch;
}

function parseReset(text: string): { setting: SettingName; entry: string } {
  const [name, ...rest] = text.replace(/^--/, '').split('.');
  const resettable = (Object.keys(FLAGS) as SettingName[]).filter((setting) => setting !== 'cwd');
  const setting = resettable.find((candidate) => name === candidate || name === FLAGS[candidate]);
  const hasEntries = SECRET_SETTINGS.some((secret) => secret === setting);
  if (setting && (hasEntries || rest.length === 0)) return { setting, entry: rest.join('.') };
  const names = resettable.map((candidate) => FLAGS[candidate]).join(', ');
  throw new HoldfastError('invalid_request', `--reset: give one of ${names}, env.NAME or mcp-server.NAME`);
}
