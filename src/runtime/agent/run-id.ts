import { randomBytes } from 'node:crypto';

export const newRunId = (): string => randomBytes(8).toString('hex');

/** A person may have had a folder named `runs` there already, and what is in it is theirs. */
export const isRunId = (name: string): boolean => /^[0-9a-f]{16}$/.test(name);
