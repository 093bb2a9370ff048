import type { Adapter, Environment } from '../adapter.ts';
import { connect } from './driver.ts';
import { codexHistory } from './history.ts';
import { type Memory, newMemory } from './memory.ts';
import { findCodex } from './program.ts';
import { validate } from './settings.ts';

export interface CodexOptions {
  /** The `codex` program. By default it is looked for on the PATH and in the usual per-user folders. */
  path?: string;
}

/** Codex, through `codex app-server`. */
export function codex({ path = 'codex' }: CodexOptions = {}): Adapter<Memory> {
  const program = (env: Environment) => findCodex(path, env);
  return {
    id: 'codex',
    name: 'Codex',
    capabilities: {
      settings: {
        model: 'next_turn',
        effort: 'next_turn',
        permissionMode: 'next_turn',
        cwd: 'next_turn',
        sandbox: 'next_turn',
        wakeOnTaskEnd: 'now',
        mcpServers: 'new_process',
        env: 'new_process',
        systemPrompt: 'new_process',
        extraArgs: 'new_process',
      },
      steer: true,
      tasks: true,
      moveToBackground: false,
      import: true,
      fork: true,
      rewindFiles: false,
    },
    validate,
    launch: ({ env, settings }) => ({
      command: program(env),
      args: ['app-server', ...(settings.extraArgs ?? [])],
      env,
    }),
    newMemory,
    connect,
    history: codexHistory(program),
  };
}
