import { randomUUID } from 'node:crypto';
import { join, relative } from 'node:path';
import * as z from 'zod';
import { HoldfastError, messageOf } from '../../protocol/errors.ts';
import { holds, repositoryTop } from '../../workspace/paths.ts';
import type { LaunchContext } from '../adapter.ts';
import type { AcpAgent } from './index.ts';

/**
 * Left alone, OpenCode allows everything. Each key ends in `*` so that it cannot replace one of the user's; `*_*` is
 * every MCP tool. Subagents are off because their questions never reach an ACP client, and the turn then hangs.
 */
const DEFAULT_RULES = { 'bash*': 'ask', 'edit*': 'ask', 'web*': 'ask', '*_*': 'ask', 'task*': 'deny' };

const table = z.record(z.string(), z.unknown());
const inlineConfigSchema = z.looseObject({
  tools: table.optional(),
  permission: z.union([table, z.string().transform((action) => ({ '*': action }))]).optional(),
});

async function readInlineConfig(text: string) {
  const { default: json5 } = await import('json5');
  try {
    return inlineConfigSchema.parse(json5.parse(text));
  } catch (error) {
    throw new HoldfastError('invalid_request', `OPENCODE_CONFIG_CONTENT cannot be read: ${messageOf(error)}`);
  }
}

/** The rules that give way to the user's, and those that do not. */
async function rulesFor({ dataDir, settings: { cwd } }: LaunchContext) {
  const project = (await repositoryTop(cwd)) ?? cwd;
  const isInProject = holds(project, dataDir);
  const denial = (path: string) => [join(path, '*'), 'deny'];
  // Within the project, OpenCode matches a path from the repository's root, or from `/` if it finds none.
  const inside = Object.fromEntries(isInProject ? [project, '/'].map((root) => denial(relative(root, dataDir))) : []);
  return {
    // A rule for searches sees the pattern, and not where it is looked for.
    defaults: { ...DEFAULT_RULES, ...(isInProject && { 'grep*': 'ask' }) },
    denials: { 'external_directory*': Object.fromEntries([denial(dataDir)]), 'read**': inside, 'edit**': inside },
  };
}

/**
 * The last rule that matches wins, and inline rules come after those in the user's files. But a key that is also
 * under `tools` moves to the front, which is how the defaults give way to the user's rules while the denials do not.
 */
async function inlineConfig(context: LaunchContext): Promise<string> {
  const own = await readInlineConfig(context.env.OPENCODE_CONFIG_CONTENT || '{}');
  const { defaults, denials } = await rulesFor(context);
  const first = Object.fromEntries(Object.keys(defaults).map((key) => [key, true]));
  const permission = { ...defaults, ...own.permission, ...denials };
  return JSON.stringify({ ...own, tools: { ...first, ...own.tools }, permission });
}

export const OPENCODE: AcpAgent = {
  id: 'opencode',
  name: 'OpenCode',
  command: 'opencode',
  args: ['acp'],
  folders: ['~/.opencode/bin'],
  install: 'Install it with `npm install -g opencode-ai`, or give its `command` in config.json.',
  logIn: 'Run `opencode auth login` in a terminal.',
  env: async (context) => ({
    OPENCODE_CONFIG_CONTENT: await inlineConfig(context),
    // It also listens on a loopback port, which with no password is open to every local user.
    OPENCODE_SERVER_PASSWORD: context.env.OPENCODE_SERVER_PASSWORD || randomUUID(),
    // A probe opens a session, which should not turn up in the user's history.
    ...(context.probe && { OPENCODE_DB: ':memory:' }),
  }),
};
