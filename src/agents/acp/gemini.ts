import type { AcpAgent } from './index.ts';

export const GEMINI: AcpAgent = {
  id: 'gemini',
  name: 'Gemini CLI',
  command: 'gemini',
  args: ['--acp'],
  install: 'Install it with `npm install -g @google/gemini-cli`, or give its `command` in config.json.',
  logIn: 'Run `gemini` in a terminal and choose a way to log in.',
  modeInWords: /^\[MODE_UPDATE\] (\w+)$/,
  lostInWords: /Invalid session identifier|No previous sessions found/,
  env: ({ probe }) => ({
    // Otherwise the process that Holdfast starts is only a launcher for the real one.
    GEMINI_CLI_NO_RELAUNCH: 'true',
    // A session starts only in a folder that the user has trusted, and Gemini CLI has no way to ask again over ACP.
    ...(!probe && { GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
  }),
};
