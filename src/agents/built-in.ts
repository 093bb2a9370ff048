import { type AgentConfig, configError, readConfig } from '../store/config.ts';
import { GEMINI } from './acp/gemini.ts';
import { type AcpAgent, acp } from './acp/index.ts';
import { OPENCODE } from './acp/opencode.ts';
import type { Adapter } from './adapter.ts';
import { claude } from './claude/adapter.ts';
import { codex } from './codex/index.ts';

/** The agents that have a protocol of their own. */
const NATIVE: Record<string, (options: { path?: string }) => Adapter> = { claude, codex };

const PRESETS = [OPENCODE, GEMINI];

/** The built-in agents as config.json has them, then the ACP agents that it adds. */
export async function builtInAdapters(dataDir: string): Promise<Adapter[]> {
  const { agents } = await readConfig(dataDir);
  const ids = new Set([...Object.keys(NATIVE), ...PRESETS.map(({ id }) => id), ...Object.keys(agents)]);
  return [...ids].map((id) => {
    const { command, ...rest } = agents[id] ?? {};
    if (Object.hasOwn(NATIVE, id) && NATIVE[id]) {
      if (Object.keys(rest).length > 0) throw configError(dataDir, `agents.${id}: takes only a \`command\``);
      return NATIVE[id]({ path: command });
    }
    const base = PRESETS.find((preset) => preset.id === id) ?? (command && { id, name: id, command });
    if (!base) throw configError(dataDir, `agents.${id}: is not built in, so it needs a \`command\``);
    return acp(configured(base, agents[id]));
  });
}

const configured = (base: AcpAgent, { env, ...overrides }: AgentConfig = {}): AcpAgent => ({
  ...base,
  ...overrides,
  // A session's own variables win over these.
  async env(context) {
    const given = { ...context.env, ...env, ...context.settings.env };
    return { ...given, ...(await base.env?.({ ...context, env: given })) };
  },
});
