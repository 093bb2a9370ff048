import { claude } from '../../../src/agents/claude/adapter.ts';
import { bash, shell, subagent, write } from '../../rig.ts';
import { openTerminal } from '../../terminal.ts';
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
  async inTerminal(rig, prompt) {
    const terminal = await openTerminal(rig, `claude '${prompt}'`);
    await terminal.stored(`ECHO ${prompt}`);
    await terminal.close();
  },
  model: { id: 'claude-sonnet-4-6', requested: 'claude-sonnet-4-6' },
  effortIn: (body) => body.output_config?.effort,
  skips: {},
};
