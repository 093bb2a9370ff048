import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { codex } from '../../../src/agents/codex/index.ts';
import { script } from '../../rig.ts';
import type { Profile } from '../types.ts';

export const codexProfile = {
  adapter: codex(),
  unasked: { permissionMode: 'never', sandbox: 'danger-full-access' },
  command: (cmd, more = {}) => ({ tool: 'exec_command', input: { cmd, yield_time_ms: 30_000, ...more } }),
  write: (path) => ({ tool: 'apply_patch', input: `*** Begin Patch\n*** Add File: ${path}\n+written\n*** End Patch` }),
  shell: (cmd) => ({ tool: 'exec_command', input: { cmd, yield_time_ms: 250 } }),
  subagent: (...replies) => ({
    namespace: 'multi_agent_v1',
    tool: 'spawn_agent',
    input: { message: script(...replies) },
  }),
  question: {
    settings: { permissionMode: 'plan' },
    reply: (question, labels) => ({
      tool: 'request_user_input',
      input: {
        questions: [
          { id: 'choice', header: 'Choice', question, options: labels.map((label) => ({ label, description: label })) },
        ],
      },
    }),
  },
  async inTerminal({ cwd, env }, ...args) {
    const run = promisify(execFile)('codex', ['exec', '--skip-git-repo-check', ...args], { cwd, env });
    run.child.stdin.end();
    await run;
  },
  model: { id: 'another-model', requested: 'another-model' },
  effortIn: (body) => body.reasoning?.effort,
  skips: {
    'Moves a running command to the background':
      'Codex does so by itself once the model stops waiting, and has no call for it.',
    'Rewinds file edits': 'Codex keeps no copies of the files that it edits.',
  },
} satisfies Profile;
