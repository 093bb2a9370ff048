import { HoldfastError } from '../../protocol/errors.ts';
import type { Settings } from '../../protocol/settings.ts';
import type { Adapter } from '../adapter.ts';
import { connect } from './driver.ts';
import { claudeHistory } from './history.ts';
import { launchOf } from './launch.ts';
import { type Memory, newMemory } from './memory.ts';
import { EFFORTS, PERMISSION_MODES } from './offer.ts';

const bypasses = ({ permissionMode }: Settings) => permissionMode === 'bypassPermissions';

/** Claude Code. `path` picks a binary in place of the one that ships with the Agent SDK. */
export function claude({ path }: { path?: string } = {}): Adapter {
  const adapter: Adapter<Memory> = {
    id: 'claude',
    name: 'Claude Code',
    capabilities: {
      settings: {
        cwd: 'now',
        model: 'now',
        effort: 'next_turn',
        permissionMode: 'now',
        thinking: 'next_turn',
        ultracode: 'next_turn',
        mcpServers: 'now',
        env: 'new_process',
        systemPrompt: 'new_process',
        sandbox: 'new_process',
        extraArgs: 'new_process',
        spendingLimit: 'new_process',
      },
      steer: true,
      tasks: true,
      moveToBackground: true,
      import: true,
      fork: true,
      rewindFiles: true,
    },
    validate,
    alsoNeedsNewProcess: (launched, next) => (bypasses(next) && !bypasses(launched) ? ['permissionMode'] : []),
    launch: (context) => launchOf(path, context),
    newMemory,
    connect,
    history: claudeHistory(path),
  };
  return adapter;
}

function validate({ effort, permissionMode, sandbox, mcpServers = {} }: Settings): void {
  const invalid = (field: string, accepted: string) =>
    new HoldfastError('invalid_request', `${field}: must be ${accepted}`);
  const modes = PERMISSION_MODES.map(({ id }) => id);
  if (effort && !EFFORTS.includes(effort)) throw invalid('effort', `one of ${EFFORTS.join(', ')}`);
  if (permissionMode && !modes.includes(permissionMode)) throw invalid('permissionMode', `one of ${modes.join(', ')}`);
  if (typeof sandbox === 'string') throw invalid('sandbox', "true, false, or Claude Code's sandbox settings");
  for (const [name, server] of Object.entries(mcpServers)) {
    // A server of type `sdk` would need this process to answer, and so would stall the agent while no server is up.
    const isReachable = typeof server === 'object' && typeof (server.command ?? server.url) === 'string';
    if (!isReachable) throw invalid(`mcpServers.${name}`, 'an object with a command or a url');
  }
}
