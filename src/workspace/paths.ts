import { stat } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';

/** A path, and then each folder above it. */
export function ancestry(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...ancestry(dirname(path))];
}

/** A folder also holds itself. */
export const holds = (folder: string, path: string): boolean => !`${relative(folder, path)}/`.startsWith('../');

export const statOf = (...parts: string[]) => stat(join(...parts)).catch(() => undefined);

/** In a worktree `.git` is a file. An empty folder of that name, such as a sandbox leaves, is no repository. */
const isRepositoryTop = async (folder: string) =>
  (await statOf(folder, '.git'))?.isFile() || !!(await statOf(folder, '.git', 'HEAD'));

/** The top of the nearest checkout that holds a folder, found without running git. */
export async function repositoryTop(folder: string): Promise<string | undefined> {
  const folders = ancestry(folder);
  const isTop = await Promise.all(folders.map(isRepositoryTop));
  return folders.find((_, index) => isTop[index]);
}
