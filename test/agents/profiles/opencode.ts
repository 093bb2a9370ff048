import { acp } from '../../../src/agents/acp/index.ts';
import { OPENCODE } from '../../../src/agents/acp/opencode.ts';
import type { Profile } from '../types.ts';

const NO_STEER = 'ACP has no way to add to a running prompt.';
const NO_TASKS = 'OpenCode reports no background work over ACP.';

export const openCodeProfile: Profile = {
  adapter: acp(OPENCODE),
  unasked: { env: { OPENCODE_PERMISSION: '{"bash":"allow"}' } },
  command: (command) => ({ tool: 'bash', input: { command, description: 'a command' } }),
  write: (filePath) => ({ tool: 'write', input: { filePath, content: 'written' } }),
  model: { id: 'scripted/thinker', requested: 'thinker' },
  effortIn: (body) => body.reasoning_effort,
  skips: {
    'Steers a running turn': NO_STEER,
    'Takes back a steered message on an interrupt': NO_STEER,
    'Lists a background command, with its output': NO_TASKS,
    'Wakes once when a task ends': NO_TASKS,
    'Keeps a result that arrives during an interrupted reply': NO_TASKS,
    'Keeps tasks through messages and changes of settings': NO_TASKS,
    'Stops one task, and wakes for the other alone': NO_TASKS,
    'Lists a subagent, and wakes with its result': NO_TASKS,
    'Stops everything': NO_TASKS,
    'Moves a running command to the background': NO_TASKS,
    'Keeps tasks and their results while the server is killed': NO_TASKS,
    'Asks questions': 'OpenCode turns its question tool off over ACP.',
    'Moves to another folder': 'A resumed conversation goes on working in its first folder.',
    'Continues a conversation begun in a terminal': 'Holdfast does not read the history of ACP agents.',
    'Forks from an earlier turn': 'ACP cannot copy a conversation up to a given turn.',
    'Rewinds file edits': 'ACP has no call for it.',
  },
};
