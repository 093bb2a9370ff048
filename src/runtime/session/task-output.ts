import { appendFileSync, closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { LIMITS } from '../../protocol/limits.ts';
import { replaceFile } from '../../store/replace-file.ts';

/** A kept file starts with the number of bytes cut from its front, so that offsets mean the same in it as in the whole. */
const HEADER_BYTES = 16;

export interface Tail {
  bytes: Buffer;
  /** The offset of its end in the whole output. */
  end: number;
}

const EMPTY: Tail = { bytes: Buffer.alloc(0), end: 0 };

/** The tails of one session's task outputs, which outlast its agent and the agent's own files. */
export class TaskOutputs {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  has(taskId: string): boolean {
    return existsSync(this.#path(taskId));
  }

  read(taskId: string, after = 0): Tail {
    return readTail(this.#path(taskId), after, HEADER_BYTES);
  }

  keep(taskId: string, { bytes, end }: Tail): void {
    const header = Buffer.from(`${end - bytes.length}\n`.padStart(HEADER_BYTES));
    const path = this.#path(taskId);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    replaceFile(path, Buffer.concat([header, bytes]));
  }

  append(taskId: string, text: string): void {
    const size = statSync(this.#path(taskId), { throwIfNoEntry: false })?.size;
    if (size === undefined || size > 2 * LIMITS.taskOutputBytes) this.keep(taskId, this.read(taskId));
    appendFileSync(this.#path(taskId), text);
  }

  #path(taskId: string): string {
    return join(this.#folder, `${encodeURIComponent(taskId)}.out`);
  }
}

export function readTail(path: string, after = 0, headerBytes = 0): Tail {
  if (!existsSync(path)) return EMPTY;
  const fd = openSync(path, 'r');
  try {
    const read = (position: number, length: number) => {
      const buffer = Buffer.allocUnsafe(length);
      return buffer.subarray(0, readSync(fd, buffer, 0, length, position));
    };
    const cut = Number(read(0, headerBytes).toString());
    const end = cut + fstatSync(fd).size - headerBytes;
    const start = Math.min(end, Math.max(cut, after, end - LIMITS.taskOutputBytes));
    const bytes = read(start - cut + headerBytes, end - start);
    return { bytes, end: start + bytes.length };
  } finally {
    closeSync(fd);
  }
}

/** Leaves out a character that is cut at either end. One cut at the end comes whole with the next read. */
export function decodeTail({ bytes, end }: Tail): { text: string; end: number } {
  const isContinuation = (byte: number) => (byte & 0xc0) === 0x80;
  const start = Math.max(
    0,
    bytes.subarray(0, 4).findIndex((byte) => !isContinuation(byte)),
  );
  const lastStart = Math.max(
    0,
    bytes.findLastIndex((byte) => !isContinuation(byte)),
  );
  const isCut = bytes.length - lastStart < 4 && new StringDecoder().write(bytes.subarray(lastStart)) === '';
  const stop = isCut ? lastStart : bytes.length;
  return { text: bytes.toString('utf8', start, stop), end: end - (bytes.length - stop) };
}
