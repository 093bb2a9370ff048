import { createRequire } from 'node:module';
import { claude } from '../../../src/agents/claude/adapter.ts';
import { bash, shell, subagent, write } from '../../rig.ts';
import type { Profile } from '../types.ts';

export const claudeProfile: Profile = {
  adapter: claude(),
  // The sandbox's own configuration allows commands.
  unasked: {},
  command: bash,
  write,
  shell,
  subagent,
  question: {
    settings: {},
    reply: (question, labels) => ({
      tool: 'AskUserQuestion',
      input: {
        questions: [
          {
            question,
            header: 'Choice',
            multiSelect: false,
            options: labels.map((label) => ({ label, description: label })),
          },
        ],
      },
    }),
  },
  inTerminal: (prompt) => ({
    command: createRequire(import.meta.url).resolve(
      `@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`,
    ),
    args: ['-p', prompt],
    env: { CLAUDE_CODE_ENTRYPOINT: 'claude-vscode' },
  }),
  model: { id: 'claude-sonnet-4-6', requested: 'claude-sonnet-4-6' },
  effortIn: (body) => body.output_config?.effort,
  skips: {},
};
