import { opendir } from 'node:fs/promises';
import { join } from 'node:path';
import fuzzysort from 'fuzzysort';
import { Git } from './git.ts';

const MAX_RESULTS = 50;
const MAX_WALKED = 20_000;
const MAX_RANKED = 5_000;

/** Null where git cannot say, or cannot say soon. */
async function listedByGit(folder: string): Promise<string[] | null> {
  const list = (...which: string[]) => new Git(folder).list(['ls-files', '-z', ...which], '\0', { timeoutMs: 5_000 });
  try {
    const [known, deleted] = await Promise.all([list('--cached', '--others', '--exclude-standard'), list('--deleted')]);
    const paths = new Set(known);
    for (const path of deleted) paths.delete(path);
    return paths.size > 0 ? [...paths] : null;
  } catch {
    return null;
  }
}

/** Breadth first, so that the bound cuts off the deepest files. Links are not followed. */
async function walked(top: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    const entries = await opendir(join(top, folder), { bufferSize: 256 }).catch(() => []);
    for await (const entry of entries) {
      if (files.length + folders.length > MAX_WALKED) return files;
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (!entry.name.startsWith('.') && entry.name !== 'node_modules') folders.push(`${folder}${entry.name}/`);
    }
  }
  return files;
}

const plain = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);

function hasInOrder(text: string, letters: string): boolean {
  let from = 0;
  for (const letter of letters) {
    from = text.indexOf(letter, from) + 1;
    if (from === 0) return false;
  }
  return true;
}

/** Ranking is too slow for every path of a huge repository, so the likeliest are picked by cheaper tests. */
function shortlist(paths: string[], query: string): string[] {
  if (paths.length <= MAX_RANKED) return paths;
  const words = plain(query).split(/\s+/);
  const whole: string[] = [];
  const scattered: string[] = [];
  for (const path of paths) {
    const text = plain(path);
    if (words.every((word) => text.includes(word))) whole.push(path);
    else if (words.every((word) => hasInOrder(text, word))) scattered.push(path);
  }
  const byName = (a: string, b: string) => nameOf(a).length - nameOf(b).length;
  return [...whole.sort(byName), ...scattered].slice(0, MAX_RANKED);
}

/** Paths below a folder that match what was typed, best first. With nothing typed, the shallowest. */
export async function findFiles(folder: string, typed: string): Promise<string[]> {
  const paths = (await listedByGit(folder)) ?? (await walked(folder));
  const query = typed.trim().replace(/^\.\//, '');
  if (query === '') {
    const depths = paths.map((path) => ({ path, depth: path.split('/').length }));
    return depths
      .sort((a, b) => a.depth - b.depth)
      .slice(0, MAX_RESULTS)
      .map(({ path }) => path);
  }
  const matches = fuzzysort.go(query, shortlist(paths, query), { limit: MAX_RESULTS, threshold: 0 });
  // It would otherwise keep every path that it has seen.
  fuzzysort.cleanup();
  return matches.map(({ target }) => target);
}
