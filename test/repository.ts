import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that goes when the test ends, with whatever was made beside it. */
export function scratchFolder() {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'holdfast-test-')));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
  mkdirSync(join(parent, 'project'));
  return join(parent, 'project');
}

export function checkout(root: string) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: root, env, stdio: 'pipe' })
      .toString()
      .trim();
  const write = (files: Record<string, string | Buffer>) => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
  };
  const commit = (files: Record<string, string | Buffer>, subject = 'Change') => {
    write(files);
    git('add', '--all');
    git('commit', '--message', subject);
    return git('rev-parse', 'HEAD');
  };
  return { root, git, write, commit };
}

/** A new repository, with a first commit if files are given. */
export function newRepository(files?: Record<string, string | Buffer>, root = scratchFolder()) {
  const repository = checkout(root);
  repository.git('init', '--initial-branch=main');
  if (files) repository.commit(files, 'Begin');
  return repository;
}
