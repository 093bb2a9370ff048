import type * as z from 'zod';
import { HoldfastError } from './errors.ts';

/** Checks a caller's input. The error names each bad field and what it accepts. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 5).map(({ path, message }) => {
    const problem = message.slice(0, 300);
    return path.length > 0 ? `${path.join('.').slice(0, 200)}: ${problem}` : problem;
  });
  throw new HoldfastError('invalid_request', problems.join('; '));
}
