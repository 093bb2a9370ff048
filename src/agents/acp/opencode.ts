import { randomUUID } from 'node:crypto';
import { join, relative } from 'node:path';
import * as z from 'zod';
import { HoldfastError, messageOf } from '../../protocol/errors.ts';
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

/** OpenCode matches an absolute path outside the project, and a relative one inside it. */
function dataFolderRules({ dataDir, settings }: LaunchContext) {
  const fromProject = relative(settings.cwd, dataDir);
  const inside =
    fromProject.startsWith('../') || fromProject === '..' ? {} : { [join(`*${fromProject}`, '*')]: 'deny' };
  return { 'external_directory*': { [join(dataDir, '*')]: 'deny' }, 'read**': inside, 'edit**': inside };
}

/**
 * The last rule that matches wins, and inline rules come after those in the user's files. But a key that is also
 * under `tools` moves to the front, which is how the defaults give way to the user's rules while the denials do not.
 */
async function inlineConfig(context: LaunchContext): Promise<string> {
  const own = await readInlineConfig(context.env.OPENCODE_CONFIG_CONTENT || '{}');
  const first = Object.fromEntries(Object.keys(DEFAULT_RULES).map((key) => [key, true]));
  const permission = { ...DEFAULT_RULES, ...own.permission, ...dataFolderRules(context) };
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
