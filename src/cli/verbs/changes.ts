import type { Command } from 'commander';
import { HoldfastError } from '../../protocol/errors.ts';
import type { ChangedFile } from '../../protocol/workspace.ts';
import { findTarget, sessionVerb, type Target } from '../naming.ts';
import { print, printTable, report, type Style, tell } from '../output.ts';
import { spelledOut } from '../plain.ts';

const LINE_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };

export function register(program: Command): void {
  sessionVerb(program, 'changes', "list what changed in a session's folder")
    .argument('[files...]', 'show the diffs of these, named as in the list')
    .option('-p, --diff', 'show every diff')
    .action(async (name: string, paths: string[], { diff }: { diff?: boolean }, command: Command) => {
      const target = await findTarget(command, name);
      const changes = await target.api.getChanges({ sessionId: target.sessionId });
      const { root, files } = changes;
      if (diff || paths.length > 0) {
        for (const file of paths.length > 0 ? paths.map((path) => findFile(files, path)) : files)
          await showDiff(target, file);
        return;
      }
      report(command, changes, () => {
        if (files.length === 0) return tell(root ? 'Nothing has changed.' : 'The folder is in no git repository.');
        printTable(
          ['STATUS', 'LINES', 'FILE'],
          files.map(({ status, binary, additions, deletions, path, oldPath }) => [
            status,
            binary ? 'binary' : `+${additions} -${deletions}`,
            spelledOut(oldPath ? `${oldPath} → ${path}` : path),
          ]),
        );
      });
    });
}

function findFile(files: ChangedFile[], path: string): ChangedFile {
  const file = files.find((changed) => changed.path === path.replace(/^\.\//, ''));
  if (file) return file;
  throw new HoldfastError('not_found', `${path} is not among the changed files.`);
}

async function showDiff({ command, api, sessionId }: Target, { path, oldPath, binary }: ChangedFile): Promise<void> {
  const diff = await api.getDiff({ sessionId, path, oldPath });
  report(command, { path, ...diff }, () => {
    if (binary || diff.tooLarge) return print(`${path} is ${binary ? 'binary' : 'too large to show'}.`, 'dim');
    for (const line of diff.patch.replace(/\r?\n$/, '').split(/\r?\n/))
      print(spelledOut(line), LINE_STYLES[line.charAt(0)]);
  });
}
