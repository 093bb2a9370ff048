import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findClaude } from '../src/agents/claude/launch.ts';
import { eventually, startRuntimeRig } from './rig.ts';

const binOf = (rig) => join(rig.root, 'terminal-bin');

/** A rig in which Claude Code's own interface is on the PATH, and starts with no questions. */
export async function startTerminalRig(startRig = startRuntimeRig) {
  const rig = await startRig();
  mkdirSync(binOf(rig));
  symlinkSync(findClaude(undefined, {}), join(binOf(rig), 'claude'));
  const firstRun = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [rig.env.ANTHROPIC_API_KEY] },
    projects: { [rig.root]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(rig.home, '.claude.json'), JSON.stringify(firstRun));
  return rig;
}

/** Runs a command line that starts Claude Code, on a pseudo-terminal. */
export async function openTerminal(rig, commandLine: string) {
  const env = { ...rig.env, PATH: `${binOf(rig)}:${rig.env.PATH}`, TERM: 'xterm' };
  const terminal = spawn('script', ['-qfc', commandLine, '/dev/null'], {
    cwd: rig.cwd,
    env,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const closed = once(terminal, 'close');

  const filesIn = (name, extension) => {
    const folder = join(rig.home, '.claude', name);
    mkdirSync(folder, { recursive: true });
    return readdirSync(folder, { recursive: true })
      .filter((file) => file.endsWith(extension))
      .map((file) => readFileSync(join(folder, file), 'utf8'));
  };
  const { pid, sessionId } = JSON.parse(
    await eventually(() => filesIn('sessions', '.json').find((text) => text.includes('"entrypoint":"cli"'))),
  );
  return {
    pid,
    conversation: sessionId,
    /** Waits until the text is in a stored conversation. */
    stored: (text) => eventually(() => filesIn('projects', '.jsonl').some((file) => file.includes(text))),
    async close(signal = 'SIGTERM') {
      process.kill(pid, signal);
      await closed;
    },
  };
}
