import { existsSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Adapter } from '../../agents/adapter.ts';
import { claude } from '../../agents/claude/adapter.ts';
import type { Api } from '../../protocol/api.ts';
import type { Session } from '../../protocol/session.ts';
import { scriptedEnvironment } from '../environment.ts';
import type { ScriptedModel } from '../model.ts';
import { writeSampleProject } from './sample-project.ts';
import { DEMO_PROMPT, respond } from './story.ts';

/** The real Claude Code with a scripted model, in a throwaway project and home folder. It needs no account. */
export class Demo {
  readonly adapter: Adapter;
  readonly #portFile: string;
  #model: Promise<ScriptedModel> | undefined;

  constructor(dataDir: string) {
    this.#portFile = join(dataDir, 'demo-port');
    const real = claude();
    const { cwd, ...settings } = real.capabilities.settings;
    this.adapter = {
      ...real,
      id: 'demo',
      name: 'Claude Code (scripted demo)',
      unlisted: true,
      capabilities: { ...real.capabilities, settings, import: false, fork: false },
      history: undefined,
      launch: async (context) => {
        const home = join(dirname(context.settings.cwd), 'home');
        const env = { ...scriptedEnvironment((await this.#startModel()).url, home), ...context.settings.env };
        return real.launch({ ...context, env: { ...env, PATH: `${dirname(process.execPath)}:${env.PATH}` } });
      },
      connect: (link) => {
        // An agent that an earlier server left still calls the model's old port.
        this.#startModel().catch(() => {});
        return real.connect(link);
      },
    };
  }

  async start(api: Api): Promise<Session> {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'holdfast-demo-')));
    const cwd = await writeSampleProject(root);
    const { id: sessionId } = await api.createSession({
      agent: 'demo',
      settings: { cwd },
      trust: true,
      title: 'Scripted demo',
    });
    await api.sendMessage({ sessionId, text: DEMO_PROMPT });
    return api.getSession({ sessionId });
  }

  async close(): Promise<void> {
    await (await this.#model)?.close();
  }

  #startModel(): Promise<ScriptedModel> {
    this.#model ??= (async () => {
      const { startScriptedModel } = await import('../model.ts');
      const port = existsSync(this.#portFile) ? Number(readFileSync(this.#portFile, 'utf8')) : 0;
      const model = await startScriptedModel({ port, respond }).catch(() => startScriptedModel({ respond }));
      writeFileSync(this.#portFile, new URL(model.url).port, { mode: 0o600 });
      return model;
    })();
    return this.#model;
  }
}
