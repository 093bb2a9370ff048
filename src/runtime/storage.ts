import { HoldfastError, messageOf } from '../protocol/errors.ts';

/** Runs a write to the data folder, and reports its failure as that of storage. */
export function onDisk<Result>(write: () => Result): Result {
  try {
    return write();
  } catch (cause) {
    const message = `Holdfast cannot write to its data folder: ${messageOf(cause)}. Running agents are not affected.`;
    throw new HoldfastError('storage_failed', message, { cause });
  }
}

export const isStorageFailure = (error: unknown): error is HoldfastError =>
  error instanceof HoldfastError && error.code === 'storage_failed';

/** How long to wait before work that could not be stored is tried again. */
export const STORAGE_RETRY_MS = 1000;
