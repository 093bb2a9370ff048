import { type Command, Option } from 'commander';
import type { Input } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import type { Session } from '../../protocol/session.ts';
import type { SettingName, SettingsPatch } from '../../protocol/settings.ts';
import { describeSettings } from '../../protocol/transcript-wording.ts';
import { suggest } from '../data-dir.ts';
import { refuseLoosening } from '../guard.ts';
import { findTarget, sessionVerb, shortId, type Target } from '../naming.ts';
import { print, printTable, report, tell } from '../output.ts';
import { repeated } from '../parsers.ts';
import { addSettingsFlags, FLAGS, settingsFrom } from '../settings-flags.ts';
import { canAsk, choose } from '../terminal.ts';
import { TRUST_HELP, withTrust } from '../trusting.ts';

type Choice = Input<'changeSettings'>['ifWorkRuns'];

interface Options {
  ifWorkRuns?: Choice;
  cancelPending?: boolean;
  title?: string;
  trust?: boolean;
}

const CHOICES = `  refuse  leave the setting as it is
  defer   apply it when the work ends
  stop    stop the work, and apply it now`;

export function register(program: Command): void {
  const whenBlocked = 'for a change that needs a new process: leave it, apply it when the work ends, or stop the work';
  const verb = sessionVerb(program, 'set', "change a session's settings in place, or show them")
    .option('--reset <setting>', 'return a setting to its default, or drop one env.NAME; may be repeated', repeated)
    .addOption(new Option('--if-work-runs <choice>', whenBlocked).choices(['refuse', 'defer', 'stop']))
    .option('--cancel-pending', 'drop the change that waits for the work to end')
    .option('--title <text>', 'rename the session')
    .option('--trust', TRUST_HELP);
  addSettingsFlags(verb).action(set);
}

async function set(name: string, options: Options, command: Command): Promise<void> {
  const target = await findTarget(command, name);
  const { api, sessionId } = target;
  let { session } = target;
  const settings = settingsFrom(command, session);
  await refuseLoosening(settings, () => api.getOffer({ sessionId }));
  if (options.cancelPending) session = await api.cancelPendingSettings({ sessionId });
  if (Object.keys(settings).length > 0) {
    session = await withTrust(options.trust, async (trust) => {
      if (trust && settings.cwd) await api.trustFolder({ host: session.host, path: settings.cwd });
      return change(target, settings, options.ifWorkRuns);
    });
  }
  if (options.title !== undefined) session = await api.updateSession({ sessionId, title: options.title });
  report(command, session, () => show(command, session));
}

async function change(target: Target, settings: SettingsPatch, ifWorkRuns: Choice): Promise<Session> {
  try {
    return await target.api.changeSettings({ sessionId: target.sessionId, settings, ifWorkRuns });
  } catch (error) {
    if (ifWorkRuns || !(error instanceof HoldfastError) || error.code !== 'restart_would_stop_background_work')
      throw error;
    if (!canAsk())
      throw new HoldfastError(error.code, `${error.message}\nChoose with --if-work-runs:\n${CHOICES}`, {
        tasks: error.tasks,
      });
    tell(`${error.message}\n${CHOICES}`, 'yellow');
    const choice = await choose('Which?', ['refuse', 'defer', 'stop']);
    if (choice === 'defer' || choice === 'stop') return change(target, settings, choice);
    throw new HoldfastError(error.code, 'Nothing was changed.');
  }
}

function show(command: Command, session: Session): void {
  const { settings, inForce, pendingSettings } = session;
  const reported: SettingsPatch = inForce;
  const rows = (Object.keys(FLAGS) as SettingName[]).flatMap((name) => {
    const [value, actual] = [settings[name], reported[name]];
    if (value === undefined && actual === undefined) return [];
    return [
      [
        FLAGS[name],
        value === undefined ? '(default)' : inWords(name, value),
        actual === undefined ? '' : String(actual),
      ],
    ];
  });
  printTable(['SETTING', 'VALUE', 'IN FORCE'], rows);
  if (!pendingSettings) return;
  print(`Pending until the work ends: ${describeSettings(pendingSettings)}.`, 'yellow');
  print(`\`${suggest(command, 'set', shortId(session), '--cancel-pending')}\` drops that.`, 'dim');
}

function inWords(name: SettingName, value: unknown): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (name === 'env' || name === 'mcpServers') return Object.keys(value as object).join(', ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
