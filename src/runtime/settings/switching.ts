import { HoldfastError, messageOf } from '../../protocol/errors.ts';
import type { SettingName, Settings } from '../../protocol/settings.ts';
import { applyPatch, hideSecrets } from '../../protocol/settings-patch.ts';
import { agentTasks, describeWork, hasWork } from '../../protocol/status.ts';
import type { AgentProcess } from '../agent/agent-process.ts';
import { launch } from '../agent/launching.ts';
import type { LiveSession } from '../session/live-session.ts';
import type { Run } from '../session/records.ts';
import { checkEffort, inApplyOrder, patchOf, type SettingsChange, secretsOf } from './settings-change.ts';

/** An agent answers a change of MCP servers only when it has connected to them. */
const MCP_TIMEOUT_FACTOR = 6;

/** The settings of a change that the session's present process cannot take. */
export function needingNewProcess({ adapter, journal }: LiveSession, { next, names }: SettingsChange): SettingName[] {
  const run = journal.records.get('run');
  const special = (run && adapter.alsoNeedsNewProcess?.(run.launchedWith, next)) ?? [];
  return names.filter((name) => adapter.capabilities.settings[name] === 'new_process' || special.includes(name));
}

/**
 * Makes sure that the session has a process, with the changed settings in force, and then stores the change in one
 * step with `alongside`. If it throws, the settings are as they were. Call it in the session's lane.
 */
export async function putInForce(session: LiveSession, change: SettingsChange, alongside?: () => void): Promise<void> {
  const forLaunch = needingNewProcess(session, change);
  if (forLaunch.length > 0 && hasWork(session.state)) throw wouldStopWork(session, forLaunch);
  // A start that a full disk cut short leaves a process that never shook hands.
  const isUsable = session.process && session.journal.records.get('run')?.phase !== 'starting';
  try {
    if (!isUsable || forLaunch.length > 0) await startWith(session, change);
    else await switchOrReplace(session, change);
    session.journal.step(() => {
      recordChange(session, change);
      setPhase(session, 'ready');
      alongside?.();
    });
  } catch (error) {
    // A process launched for a change that then failed has settings that the session does not.
    if (session.journal.records.get('run')?.phase === 'starting') await session.process?.end('replaced');
    throw error;
  }
}

export function recordChange({ journal }: LiveSession, change: SettingsChange): void {
  if (change.names.length === 0) return;
  journal.step(() => {
    journal.records.set('secrets', secretsOf(change.next));
    journal.emit({ type: 'settings.changed', change: hideSecrets(patchOf(change)), by: 'user' });
  });
}

/** A new value that can switch in place does, even here, so that the agent judges it in the same way. */
async function startWith(session: LiveSession, change: SettingsChange): Promise<void> {
  const { adapter } = session;
  const plain = applyPatch(change.next, Object.fromEntries(change.names.map((name) => [name, null])));
  const special = adapter.alsoNeedsNewProcess?.(plain, change.next) ?? [];
  const inPlace = change.names.filter((name) => name !== 'cwd' && isInPlace(session, name) && !special.includes(name));
  try {
    await launch(session, applyPatch(change.next, Object.fromEntries(inPlace.map((name) => [name, null]))));
  } catch (cause) {
    const isToBlame = inPlace.length < change.names.length && HoldfastError.from(cause).code === 'agent_failed';
    throw isToBlame ? refusal(session, change.names.join(', '), cause) : cause;
  }
  await switchInPlace(session, { ...change, names: inPlace });
}

async function switchOrReplace(session: LiveSession, change: SettingsChange): Promise<void> {
  try {
    await switchInPlace(session, change);
  } catch (error) {
    const isGone = !session.process || HoldfastError.from(error).code === 'agent_timeout';
    if (!isGone || hasWork(session.state) || session.ended.aborted) throw error;
    await startWith(session, change);
  }
}

async function switchInPlace(session: LiveSession, change: SettingsChange): Promise<void> {
  const { journal, process, adapter } = session;
  const phase = journal.records.get('run')?.phase;
  if (!process || !phase) throw new HoldfastError('agent_failed', `${adapter.name} exited as soon as it had started.`);
  checkEffort(change, journal.records.get('offer'), session.state.inForce.model);
  const everything = Object.keys(adapter.capabilities.settings) as SettingName[];
  const names = phase === 'unsure' ? inApplyOrder(everything.filter((name) => isInPlace(session, name))) : change.names;
  if (names.length === 0) return;

  if (phase === 'ready') setPhase(session, 'unsure');
  const before = session.settings;
  for (const [index, name] of names.entries()) {
    try {
      await apply(session, process, change.next, name);
    } catch (cause) {
      if (phase === 'starting') throw refusal(session, name, cause);
      const isUnanswered = HoldfastError.from(cause).code === 'agent_timeout';
      const touched = names.slice(0, isUnanswered ? index + 1 : index);
      const undone = Promise.all(touched.map((other) => apply(session, process, before, other))).then(
        () => true,
        () => false,
      );
      // After a silence, nobody knows what the agent has. The run stays unsure, so all is sent again before a prompt.
      if (!isUnanswered && (await undone)) setPhase(session, phase);
      throw refusal(session, name, cause);
    }
  }
}

function apply(session: LiveSession, { driver }: AgentProcess, settings: Settings, name: SettingName): Promise<void> {
  const timeoutMs = session.context.answerTimeoutMs * (name === 'mcpServers' ? MCP_TIMEOUT_FACTOR : 1);
  return session.answerTo(`the change of ${name}`, driver.apply(settings, [name]), timeoutMs);
}

const isInPlace = ({ adapter }: LiveSession, name: SettingName) =>
  adapter.capabilities.settings[name] !== 'new_process';

function setPhase({ journal }: LiveSession, phase: Run['phase']): void {
  journal.step(() => Object.assign(journal.records.edit('run') ?? {}, { phase }));
}

function refusal({ adapter }: LiveSession, what: string, cause: unknown): HoldfastError {
  if (cause instanceof HoldfastError && cause.code !== 'agent_failed') return cause;
  return new HoldfastError('settings_refused', `${adapter.name} refused the change of ${what}: ${messageOf(cause)}`, {
    cause,
  });
}

function wouldStopWork({ state, adapter }: LiveSession, names: SettingName[]): HoldfastError {
  const tasks = agentTasks(state);
  const problem = `Changing ${names.join(', ')} needs a new ${adapter.name} process, which would stop: ${describeWork(state)}.`;
  const choices = 'Leave it, apply it when the work ends, or stop the work and apply it now.';
  return new HoldfastError('restart_would_stop_background_work', `${problem} ${choices}`, { tasks });
}
