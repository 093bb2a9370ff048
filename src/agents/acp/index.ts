import type { Adapter, Environment, LaunchContext } from '../adapter.ts';
import { findProgram } from '../find-program.ts';
import { connect } from './driver.ts';
import { mcpServersOf } from './handshake.ts';
import { type Memory, newMemory } from './memory.ts';

export interface AcpAgent {
  id: string;
  name: string;
  /** A program's name, or its absolute path, which may start with `~`. */
  command: string;
  /** What makes it speak ACP on its standard input and output. */
  args?: string[];
  /** Variables to add to its environment. */
  env?(context: LaunchContext): Environment | Promise<Environment>;
  /** Folders of its own installer. */
  folders?: string[];
  /** Sentences for a person. */
  install?: string;
  logIn?: string;
  /** For an agent that announces a new mode as if the model had said it: those words, with the mode as their group. */
  modeInWords?: RegExp;
  /** For an agent that has no error code for it: how it says that it no longer has a conversation. */
  lostInWords?: RegExp;
}

/** An adapter for any program that speaks version 1 of the Agent Client Protocol. */
export function acp(agent: AcpAgent): Adapter<Memory> {
  const { id, name, args = [], install = 'Check its `command`.' } = agent;
  return {
    id,
    name,
    capabilities: {
      // No `cwd`: resumed in another folder, OpenCode goes on working in the first, and Gemini CLI finds nothing.
      settings: {
        model: 'next_turn',
        effort: 'next_turn',
        permissionMode: 'next_turn',
        env: 'new_process',
        mcpServers: 'new_process',
        extraArgs: 'new_process',
      },
      steer: false,
      tasks: false,
      moveToBackground: false,
      import: false,
      fork: false,
      rewindFiles: false,
    },
    validate: mcpServersOf,
    launch: async (context) => ({
      command: findProgram({ ...agent, install }, context.env),
      args: [...args, ...(context.settings.extraArgs ?? [])],
      env: { ...context.env, ...(await agent.env?.(context)) },
    }),
    newMemory,
    connect: (link) => connect(link, agent),
  };
}
