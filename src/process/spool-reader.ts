import { closeSync, existsSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../protocol/limits.ts';
import { LineSplitter } from './lines.ts';
import { SEGMENT_BYTES, STAMP, segmentFile } from './run-folder.ts';

/** Shared by all readers, since each read is finished before the next begins. Its size bounds one batch. */
const buffer = Buffer.allocUnsafeSlow(256 * 1024);

export class SpoolReader {
  readonly #folder: string;
  #lines = new LineSplitter(LIMITS.frameBytes);
  #cursor = 0;
  #open: { index: number; fd: number } | undefined;
  #firstKept = 0;
  #writtenAt: number | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /**
   * Calls back for a batch of whole lines from `position` on; a line past the size limit is null.
   * Gives the position after them, and whether more may be waiting.
   */
  read(
    position: number,
    onLine: (line: string | null, writtenAt?: number) => void,
  ): { position: number; more: boolean } {
    if (position !== this.#cursor - this.#lines.heldBytes) {
      this.#cursor = position;
      this.#lines = new LineSplitter(LIMITS.frameBytes);
    }
    const offset = this.#cursor % SEGMENT_BYTES;
    const fd = this.#segment(Math.floor(this.#cursor / SEGMENT_BYTES));
    const size = fd === undefined ? 0 : readSync(fd, buffer, 0, buffer.length, offset);
    this.#cursor += size;
    this.#lines.push(buffer.subarray(0, size), (line) => {
      if (line?.startsWith(STAMP)) this.#writtenAt = Number(line.slice(1)) || undefined;
      else onLine(line, this.#writtenAt);
    });
    const more = size === buffer.length || (size > 0 && offset + size === SEGMENT_BYTES);
    return { position: this.#cursor - this.#lines.heldBytes, more };
  }

  /** Deletes the files that lie wholly before a stored position. */
  release(position: number): void {
    const firstNeeded = Math.floor(position / SEGMENT_BYTES);
    for (let index = firstNeeded - 1; index >= this.#firstKept && existsSync(this.#path(index)); index--) {
      rmSync(this.#path(index));
    }
    this.#firstKept = firstNeeded;
  }

  /** Overwrites what has been read between two positions. */
  wipe(start: number, end: number): void {
    for (let at = start; at < end; ) {
      const offset = at % SEGMENT_BYTES;
      const blank = Buffer.alloc(Math.min(end - at, SEGMENT_BYTES - offset), '\n');
      try {
        const fd = openSync(this.#path(Math.floor(at / SEGMENT_BYTES)), 'r+');
        try {
          writeSync(fd, blank, 0, blank.length, offset);
        } finally {
          closeSync(fd);
        }
      } catch {
        // The step is already stored, and must be announced whatever happens here. The file still goes with its agent.
      }
      at += blank.length;
    }
  }

  close(): void {
    if (this.#open) closeSync(this.#open.fd);
    this.#open = undefined;
  }

  #segment(index: number): number | undefined {
    if (this.#open?.index !== index) {
      this.close();
      if (existsSync(this.#path(index))) this.#open = { index, fd: openSync(this.#path(index), 'r') };
    }
    return this.#open?.fd;
  }

  #path(index: number): string {
    return join(this.#folder, segmentFile(index));
  }
}
