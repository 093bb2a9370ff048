import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { findProgram } from './find-program.ts';

const program = { name: 'Robot', command: 'robot-agent', install: 'Run `npm i -g robot`.' };
let home;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'holdfast-'));
});
afterEach(() => rmSync(home, { recursive: true }));

function install(path, mode = 0o755) {
  const file = join(home, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, '', { mode });
  return file;
}

test('prefers the PATH to the usual folders, and skips what cannot be run', () => {
  const usual = install('.local/bin/robot-agent');
  install('a/robot-agent', 0o644);
  install('b/robot-agent/inside');
  const onPath = install('c/robot-agent');
  expect(findProgram(program, { HOME: home, PATH: `${home}/a:${home}/b:${home}/c` })).toBe(onPath);
  expect(findProgram(program, { HOME: home, PATH: `${home}/a` })).toBe(usual);
});

test('tries a given path and nothing else', () => {
  const own = install('own/robot');
  install('.local/bin/robot-agent');
  expect(findProgram({ ...program, command: '~/own/robot' }, { HOME: home })).toBe(own);
  expect(() => findProgram({ ...program, command: '~/gone/robot-agent' }, { HOME: home })).toThrow(
    '~/gone/robot-agent',
  );
});

test('ignores relative entries of the PATH', () => {
  const PATH = relative('.', dirname(install('project/robot-agent')));
  expect(() => findProgram(program, { HOME: home, PATH })).toThrow('was not found');
});

test('says how to install, and then what was tried', () => {
  expect(() => findProgram(program, { HOME: home, PATH: '/nowhere' })).toThrow(
    expect.objectContaining({
      code: 'agent_not_installed',
      message: expect.stringMatching(/npm i -g robot.*`robot-agent` in ~\/\.local\/bin, .* PATH \(\/nowhere\)/),
    }),
  );
});

test('counts a long PATH in place of listing it', () => {
  const PATH = Array.from({ length: 40 }, (_, index) => `/nowhere/${index % 20}`).join(':');
  expect(() => findProgram(program, { HOME: home, PATH })).toThrow(/on the PATH \(20 folders\)\.$/);
});
