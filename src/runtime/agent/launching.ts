import { startDetached } from '../../process/detached.ts';
import { DATA_DIR_VARIABLE, formatMarker, MARKER_VARIABLE } from '../../process/marker.ts';
import { HoldfastError, messageOf } from '../../protocol/errors.ts';
import type { Settings } from '../../protocol/settings.ts';
import { hideSecrets } from '../../protocol/settings-patch.ts';
import { trustedFolder } from '../folders.ts';
import { replay } from '../history/history.ts';
import { missedTurns } from '../history/terminal.ts';
import { noteAgentGroups } from '../leftovers/unreported-shells.ts';
import type { LiveSession } from '../session/live-session.ts';
import { AgentProcess, runFolder } from './agent-process.ts';
import { environmentOf } from './environment.ts';
import { newRunId } from './run-id.ts';

const START_TIMEOUT_MS = 60_000;

/**
 * Gives the session a new process with these settings, in place of any that it has, and resumes its conversation.
 * The caller makes sure that no work is lost by that, and marks the run `ready`.
 */
export async function launch(session: LiveSession, settings: Settings): Promise<void> {
  const { conversation } = session.state;
  try {
    await launchOnce(session, settings);
  } catch (error) {
    // An adapter that finds the conversation gone says so in the log, and drops it.
    if (session.state.conversation === conversation) throw error;
    await launchOnce(session, settings);
  }
}

async function launchOnce(session: LiveSession, settings: Settings): Promise<void> {
  const { context, journal, adapter } = session;
  const cwd = trustedFolder(context, settings.cwd);
  const missed = await missedTurns(session);
  const runId = newRunId();
  const marker = formatMarker({ owner: context.owner, sessionId: session.id, runId });
  const launchContext = {
    settings,
    env: { ...environmentOf(session), ...settings.env },
    conversation: session.state.conversation,
    spentUsd: session.state.usage.costUsd,
    dataDir: context.dataDir,
    probe: false,
  };
  const { command, args, env } = await adapter.launch(launchContext);

  await context.pool.withSlot(session, async () => {
    await session.process?.end('replaced');
    session.ended.throwIfAborted();
    if (journal.records.get('run')) {
      throw new HoldfastError(
        'agent_failed',
        'This session has an agent that Holdfast could not attach to. Restart Holdfast.',
      );
    }
    // The run is stored first, so that whatever crashes next, the process has an owner.
    journal.step(() => {
      const launchedWith = hideSecrets(settings);
      journal.records.set('run', { id: runId, position: 0, posted: 0, phase: 'starting', launchedWith });
      journal.records.set('memory', adapter.newMemory(journal.records.get('memory') ?? undefined));
    });
    const program = {
      command,
      args,
      cwd,
      env: { ...env, [MARKER_VARIABLE]: marker, [DATA_DIR_VARIABLE]: session.context.dataDir },
    };
    const started = await startDetached(runFolder(context, runId), program).catch((cause: unknown) => ({ cause }));
    const process = await AgentProcess.connect(session);
    session.process = process;
    try {
      if (typeof started !== 'number') throw started.cause;
      journal.emit({ type: 'process.started', pid: started });
      const handshake = process.driver.start(launchContext);
      process.follow();
      await session.answerTo('its first call', handshake, START_TIMEOUT_MS);
      noteAgentGroups(session);
      // Only now is it sure that no terminal is in the middle of the last of them.
      if (!session.state.turn) replay(journal, missed);
    } catch (cause) {
      await process.end('ended');
      if (cause instanceof HoldfastError) throw cause;
      throw new HoldfastError('agent_failed', `${adapter.name} could not start: ${messageOf(cause)}`, { cause });
    }
  });
}
