import * as z from 'zod';

const DESTINATION = /^[\w[][\w.@:+/%[\]-]*$/;

/** People paste a whole `ssh` command, or add a port as they would to a URL. */
const asSshTakesIt = (typed: string) =>
  typed
    .replace(/^ssh\s+/, '')
    .replace(/^(?:-p\s*(\d+)\s+(\S+)|(\S+)\s+-p\s*(\d+))$/, '$2$3:$1$4')
    .replace(/^[^:/]+:\d+$/, 'ssh://$&');

/** How to reach one machine. A destination can be read neither as an option nor, in a ProxyCommand, as shell. */
export const addressSchema = z.object({
  name: z
    .string()
    .trim()
    .regex(
      /^[\p{L}\p{N}][\p{L}\p{N}._ -]{0,49}$/u,
      'use up to 50 letters, digits, spaces, dots, dashes and underscores',
    ),
  destination: z
    .string()
    .trim()
    .transform(asSshTakesIt)
    .refine(
      (destination) => DESTINATION.test(destination),
      'give user@host, user@host:port or an alias; put other options in ~/.ssh/config',
    ),
  /** The `holdfast` program there. */
  command: z.string().trim().optional(),
  dataDir: z.string().trim().optional(),
});

export type Address = z.infer<typeof addressSchema>;
