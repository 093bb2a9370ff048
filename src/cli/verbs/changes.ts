import type { Command } from 'commander';
import type { Output } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import type { ChangedFile } from '../../protocol/workspace.ts';
import { findTarget, sessionVerb } from '../naming.ts';
import { print, printTable, report, type Style, tell } from '../output.ts';
import { spelledOut } from '../plain.ts';

const LINE_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };

type Diff = Output<'getDiff'> & Pick<ChangedFile, 'path' | 'binary'>;

export function register(program: Command): void {
  sessionVerb(program, 'changes', "list what changed in a session's folder")
    .argument('[files...]', 'show the diffs of these, named as in the list')
    .option('-p, --diff', 'show every diff')
    .action(async (name: string, paths: string[], { diff }: { diff?: boolean }, command: Command) => {
      const { api, sessionId } = await findTarget(command, name);
      const changes = await api.getChanges({ sessionId });
      const files = paths.length > 0 ? paths.map((path) => findFile(changes.files, path)) : changes.files;
      if (files.length === 0) tell(changes.root ? 'Nothing has changed.' : 'The folder is in no git repository.');
      if (!diff && paths.length === 0) return report(command, changes, () => list(files));
      const diffs: Diff[] = [];
      for (const { path, oldPath, binary } of files) {
        diffs.push({ path, binary, ...(await api.getDiff({ sessionId, path, oldPath })) });
      }
      report(command, { diffs }, () => diffs.forEach(showDiff));
    });
}

function list(files: ChangedFile[]): void {
  if (files.length === 0) return;
  printTable(
    ['STATUS', 'LINES', 'FILE'],
    files.map(({ status, binary, additions, deletions, path, oldPath }) => [
      status,
      binary ? 'binary' : `+${additions} -${deletions}`,
      spelledOut(oldPath ? `${oldPath} → ${path}` : path),
    ]),
  );
}

function findFile(files: ChangedFile[], path: string): ChangedFile {
  const file = files.find((changed) => changed.path === path.replace(/^\.\//, ''));
  if (file) return file;
  throw new HoldfastError('not_found', `${path} is not among the changed files.`);
}

function showDiff({ path, binary, tooLarge, patch }: Diff): void {
  if (binary || tooLarge) print(`${path} is ${binary ? 'binary' : 'too large to show'}.`, 'dim');
  else
    for (const line of patch.replace(/\r?\n$/, '').split(/\r?\n/)) print(spelledOut(line), LINE_STYLES[line.charAt(0)]);
}
