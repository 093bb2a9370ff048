import { expect, test } from 'vitest';
import { addressSchema } from './address.ts';

const read = (destination) => addressSchema.safeParse({ name: 'box', destination }).data?.destination;

test.each([
  [' ann@box.lan\r\n', 'ann@box.lan'],
  ['ssh gpu_1', 'gpu_1'],
  ['ann@box:2222', 'ssh://ann@box:2222'],
  ['ssh -p 2222 ann@box', 'ssh://ann@box:2222'],
  ['ssh ann@box -p2222', 'ssh://ann@box:2222'],
  ['ssh://ann@box:2222', 'ssh://ann@box:2222'],
  ['ann@fe80::1', 'ann@fe80::1'],
])('reads %j as %s', (typed, destination) => expect(read(typed)).toBe(destination));

test.each(['-oProxyCommand=id', 'ssh -F x box', 'box id', 'a@$(id)', 'a@`id`', 'a;b', 'a\nb', ''])(
  'refuses %j',
  (typed) => expect(read(typed)).toBeUndefined(),
);
