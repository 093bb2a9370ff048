import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { HoldfastError, messageOf } from '../protocol/errors.ts';
import { parseInput } from '../protocol/parse.ts';

const word = z.string().regex(/^[^\0]*$/, 'must not contain a NUL character');

const agentSchema = z.strictObject({
  /** A program's name, or its path. */
  command: word.trim().min(1).optional(),
  name: z.string().trim().min(1).optional(),
  args: z.array(word).optional(),
  env: z.record(z.string(), z.union([word, z.number(), z.boolean()]).transform(String)).optional(),
});

const configSchema = z.strictObject({
  /** By id. An id that no built-in agent has adds an ACP agent. */
  agents: z.record(z.string().trim().min(1), agentSchema).default({}),
  /** Addresses, beside the server's own, at which the page may be opened. */
  allowOrigins: z.array(z.string().trim()).default([]),
});

export type AgentConfig = z.infer<typeof agentSchema>;
export type Config = z.infer<typeof configSchema>;

export const configError = (dataDir: string, cause: unknown): HoldfastError =>
  new HoldfastError('invalid_request', `${join(dataDir, 'config.json')}: ${messageOf(cause).replace('JSON5: ', '')}`);

/** Reads the user's optional config.json, which may hold comments and trailing commas. */
export async function readConfig(dataDir: string): Promise<Config> {
  const path = join(dataDir, 'config.json');
  try {
    const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
    return parseInput(configSchema, text.trim() ? (await import('json5')).default.parse(text) : {});
  } catch (cause) {
    throw configError(dataDir, cause);
  }
}
