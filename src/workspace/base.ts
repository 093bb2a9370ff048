import { Git } from './git.ts';
import { headOf } from './repository.ts';

/** Where a checkout stood when a session began in it. */
export interface Origin {
  commit: string | null;
  /** The newest entry in the reflog of HEAD. */
  mark: string | null;
}

const MAX_COMMITS = 10_000;

/** Reflog entries that make a commit, as opposed to those that move to one which exists. */
const MAKES_COMMIT =
  /^\S+ \S+ (commit|cherry-pick|revert|am\b|(rebase|pull)[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\)|.*: Merge made)/;

async function reflog(git: Git, count: number): Promise<string[]> {
  const entries = await git.ask(['log', '-g', `-${count}`, '--date=unix', '--format=%H %gd %gs', 'HEAD', '--']);
  return entries ? entries.split('\n') : [];
}

export async function originOf(folder: string): Promise<Origin> {
  const git = new Git(folder);
  const [commit, [mark = null]] = await Promise.all([headOf(git), reflog(git, 1)]);
  return { commit, mark };
}

/** Says whether a commit was made in this checkout after the mark. With no reflog, any may have been. */
async function madeSince(git: Git, mark: string | null): Promise<(commit: string) => boolean> {
  const entries = await reflog(git, MAX_COMMITS);
  const marked = mark === null ? -1 : entries.lastIndexOf(mark);
  const since = marked < 0 ? entries : entries.slice(0, marked);
  const made = new Set(since.filter((entry) => MAKES_COMMIT.test(entry)).map((entry) => entry.split(' ')[0]));
  return (commit) => entries.length === 0 || made.has(commit);
}

/**
 * The newest commit under HEAD that holds none of the commits made here since the origin. So the agent's commits
 * show as changes, and what a pull, a rebase or a switch of branch brought in does not.
 */
export async function baseOf(git: Git, origin: Origin): Promise<string | null> {
  const head = await headOf(git);
  if (head === null || head === origin.commit) return head;
  const known = origin.commit ? [`^${origin.commit}`] : [];
  const order = ['--date-order', '--reverse', `--max-count=${MAX_COMMITS}`];
  const [isOwn, commits] = await Promise.all([
    madeSince(git, origin.mark),
    git.list(['rev-list', '--parents', '--ignore-missing', ...order, head, ...known, '--'], '\n'),
  ]);
  const holdsOwn = new Set<string>();
  let base: string | undefined;
  for (const [commit = '', ...parents] of commits.map((line) => line.split(' '))) {
    if (isOwn(commit) || parents.some((parent) => holdsOwn.has(parent))) holdsOwn.add(commit);
    else base = commit;
  }
  return base ?? (origin.commit && git.ask(['merge-base', origin.commit, head]));
}
