import type { Command } from 'commander';
import { HoldfastError } from '../../protocol/errors.ts';
import { clientFor } from '../local-server.ts';
import { pick, shortId } from '../naming.ts';
import { print, printJson, tell, wantsJson } from '../output.ts';
import { canAsk, confirm } from '../terminal.ts';

interface Options {
  worktree?: boolean;
  force?: boolean;
}

export function register(program: Command): void {
  program
    .command('rm')
    .description('delete sessions, ending their agents, tasks and leftovers')
    .argument('<sessions...>', 'the start of each id, or each whole title')
    .option('-w, --worktree', 'remove its worktree and branch too, unless that would lose work')
    .option('-f, --force', 'ask nothing; with --worktree, discard uncommitted and unmerged work')
    .action(async (names: string[], { worktree, force }: Options, command: Command) => {
      const client = await clientFor(command);
      const all = await client.sessions();
      const doomed = [...new Set(names.map((name) => pick(all, name, 'session', false)))];
      for (const session of doomed) {
        const { id: sessionId, title, status, tasks } = session;
        const isBusy = status !== 'idle' || tasks.length > 0;
        if (isBusy && !force && canAsk() && !(await confirm(`"${title}" has work running. End it?`))) {
          throw new HoldfastError('would_lose_work', `"${title}" was kept.`);
        }
        if (session.worktree && worktree) await client.api.removeWorktree({ sessionId, force });
        await client.api.deleteSession({ sessionId });
        if (!wantsJson(command)) print(`Deleted ${shortId(session)} ${title}`);
        if (session.worktree && !worktree) tell(`Its worktree stays, at ${session.worktree.path}`);
      }
      if (wantsJson(command)) printJson({ deleted: doomed.map(({ id }) => id) });
    });
}
