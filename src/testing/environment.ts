import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const codexConfig = (modelUrl: string) => `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"

[model_providers.scripted]
name = "Scripted model"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0
stream_max_retries = 0

[analytics]
enabled = false

[feedback]
enabled = false

[otel]
exporter = "none"
metrics_exporter = "none"

[features]
api_key_model_discovery = false
apps = false
daemon_auto_start = false
daemon_updates = false
plugins = false
remote_plugin = false
unbounded_connection_retries = false
`;

const openCodeConfig = (modelUrl: string) => ({
  autoupdate: false,
  share: 'disabled',
  enabled_providers: ['scripted'],
  model: 'scripted/plain',
  small_model: 'scripted/plain',
  provider: {
    scripted: {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${modelUrl}/v1`, apiKey: 'scripted' },
      models: {
        plain: { modalities: { input: ['text', 'image'], output: ['text'] } },
        thinker: { reasoning: true, variants: { low: { reasoningEffort: 'low' }, high: { reasoningEffort: 'high' } } },
      },
    },
  },
});

function writeConfig(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/**
 * The whole environment under which Claude Code, Codex and OpenCode use the scripted model and call nothing else.
 * Only PATH is inherited. `home` must be a scratch folder: their configuration files are written there.
 */
export function scriptedEnvironment(modelUrl: string, home: string): Record<string, string> {
  writeConfig(join(home, '.codex/config.toml'), codexConfig(modelUrl));
  writeConfig(join(home, '.config/opencode/opencode.json'), JSON.stringify(openCodeConfig(modelUrl), null, 2));
  return {
    PATH: process.env.PATH ?? '',
    HOME: home,
    SHELL: '/bin/bash',

    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'scripted',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',

    SCRIPTED_API_KEY: 'scripted',

    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_CLAUDE_CODE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_PURE: '1',
    npm_config_offline: 'true',
  };
}
