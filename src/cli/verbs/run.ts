import type { Command } from 'commander';
import { HoldfastError } from '../../protocol/errors.ts';
import { suggest } from '../data-dir.ts';
import { followReply } from '../follow/reply.ts';
import { callerEnvironment, refuseLoosening } from '../guard.ts';
import { serverFor } from '../local-server.ts';
import { shortId, type Target, targetOf } from '../naming.ts';
import { report, tell } from '../output.ts';
import { PROMPT_HELP, readPrompt } from '../prompt.ts';
import { addSettingsFlags, settingsFrom } from '../settings-flags.ts';
import { TRUST_HELP, withTrust } from '../trusting.ts';

interface Options {
  agent: string;
  host?: string;
  title?: string;
  worktree?: boolean;
  trust?: boolean;
  detach?: boolean;
}

export function register(program: Command): void {
  const verb = program
    .command('run')
    .description('start a session in this folder, and stream it until all its work is done')
    .argument('[prompt...]', 'what to do; piped input is added to it')
    .option('-a, --agent <id>', 'the agent; `holdfast doctor` lists them', 'claude')
    .option('-d, --detach', "print the session's id, and leave it working")
    .option('-w, --worktree', 'work in a new git worktree and branch')
    .option('--host <name>', 'run on another machine, in the folder that --cwd names there')
    .option('--title <text>', 'a title (default: the start of the prompt)')
    .option('--trust', TRUST_HELP)
    .showHelpAfterError(PROMPT_HELP);
  addSettingsFlags(verb).action(run);
}

async function run(words: string[], options: Options, command: Command): Promise<void> {
  const { agent, host, title, worktree } = options;
  const flags = settingsFrom(command, undefined, host);
  if (host && !flags.cwd) throw new HoldfastError('invalid_request', `Name the folder on ${host} with --cwd.`);
  const settings = { ...flags, cwd: flags.cwd ?? process.cwd() };
  const text = await readPrompt(words);
  const server = await serverFor(command);
  const { api } = server.client;
  await refuseLoosening(settings, async () => (await api.listAgents({ host })).agents.find(({ id }) => id === agent));

  const environment = callerEnvironment();
  const session = await withTrust(options.trust, (trust) =>
    api.createSession({ agent, host, title, worktree, settings, trust, environment }),
  );
  const target = targetOf(command, server, session);
  const { id } = await api.sendMessage({ sessionId: session.id, text }).catch((error) => discard(target, error));
  if (session.worktree) tell(`In the worktree ${session.worktree.path}, on ${session.worktree.branch}`, 'dim');
  if (!options.detach) {
    tell(`Session ${shortId(session)}`, 'dim');
    return followReply(target, id, 'idle');
  }
  report(command, await api.getSession({ sessionId: session.id }), session.id);
  if (process.stdout.isTTY) tell(`Follow it with \`${suggest(command, 'attach', shortId(session))}\`.`, 'dim');
}

/** A session that never got its prompt would only be litter. */
async function discard({ api, session, sessionId }: Target, error: unknown): Promise<never> {
  if (error instanceof HoldfastError && error.delivery === 'not_sent') {
    if (session.worktree) await api.removeWorktree({ sessionId }).catch(() => {});
    await api.deleteSession({ sessionId }).catch(() => {});
  }
  throw error;
}
