import { realpathSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { HoldfastError, messageOf } from '../protocol/errors.ts';
import type { Folder } from '../protocol/workspace.ts';
import { ancestry, repositoryTop, statOf } from '../workspace/paths.ts';
import type { Context } from './context.ts';

/** The real path of a folder as a person typed it. Trust follows real paths, so that a link cannot borrow it. */
function resolveFolder({ env }: Context, typed: string): string {
  const path = typed.replace(/^~(?=\/|$)/, () => env.HOME ?? homedir());
  if (!isAbsolute(path)) throw new HoldfastError('invalid_request', `cwd: "${typed}" must be an absolute path`);
  try {
    if (statSync(path).isDirectory()) return realpathSync(path);
  } catch {
    // Missing, unreadable or a file: the advice is the same.
  }
  throw new HoldfastError('folder_missing', `There is no folder ${path}. Create it, or choose another folder.`);
}

const isTrusted = ({ store }: Context, realPath: string) => ancestry(realPath).some((path) => store.isTrusted(path));

/** Like `resolveFolder`, for a folder that an agent is about to work in. */
export function trustedFolder(context: Context, typed: string, trustNow = false): string {
  const path = resolveFolder(context, typed);
  if (trustNow) context.store.trust(path);
  if (isTrusted(context, path)) return path;
  const why = "A folder's own hooks and MCP servers run when an agent starts there";
  throw new HoldfastError(
    'folder_not_trusted',
    `${path} is not trusted. ${why}, so trust it or a folder above it first.`,
  );
}

export async function describeFolder(context: Context, typed = '~'): Promise<Folder> {
  const path = resolveFolder(context, typed);
  const entries = await readdir(path, { withFileTypes: true }).catch((cause) => {
    throw new HoldfastError('folder_missing', `Cannot read ${path}: ${messageOf(cause)}`, { cause });
  });
  const isFolder = await Promise.all(
    entries.map(async (entry) => (entry.isSymbolicLink() ? await statOf(path, entry.name) : entry)?.isDirectory()),
  );
  return {
    path,
    parent: ancestry(path)[1] ?? null,
    folders: entries.flatMap(({ name }, index) => (isFolder[index] ? name : [])).sort(),
    trusted: isTrusted(context, path),
    inRepository: !!(await repositoryTop(path)),
  };
}
