import { closeSync, openSync, writeSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pacer } from './pacer.ts';
import { SEGMENT_BYTES, STAMP, segmentFile } from './run-folder.ts';

const RETRY_MS = 500;
/** A flood is written without waiting once this much is held, and its buffers are freed. */
const HELD_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** Copies a stream into spool files in the current folder. On a full disk it makes the writer wait, and drops nothing. */
export class SpoolWriter {
  readonly #source: Readable;
  readonly #onWritten: () => void;
  readonly #pacer = new Pacer(() => this.#write());
  #unwritten: Buffer[] = [];
  #position = 0;
  #uncollected = 0;
  #fd: number | undefined;
  #atLineStart = true;
  #stampedAt = 0;
  #retrying: Promise<void> | undefined;

  constructor(source: Readable, onWritten: () => void) {
    this.#source = source;
    this.#onWritten = onWritten;
    source.on('data', (chunk: Buffer) => this.#take(chunk));
  }

  /** Writes all that it has been given, and says whether that meant waiting out a full disk. */
  async finish(): Promise<boolean> {
    this.#write();
    const retrying = this.#retrying;
    await retrying;
    return retrying !== undefined;
  }

  #take(chunk: Buffer): void {
    const now = Date.now();
    if (this.#atLineStart && now !== this.#stampedAt) {
      this.#unwritten.push(Buffer.from(`${STAMP}${now}\n`));
      this.#stampedAt = now;
    }
    this.#unwritten.push(chunk);
    this.#atLineStart = chunk.at(-1) === NEWLINE;
    this.#uncollected += chunk.length;
    if (this.#uncollected < HELD_BYTES) this.#pacer.ask();
    else this.#unload();
  }

  #unload(): void {
    this.#uncollected = 0;
    this.#write();
    // Left to itself, V8 lets tens of megabytes of spent buffers pile up, and the process never gives those back.
    globalThis.gc?.({ type: 'minor' });
  }

  #write(): void {
    if (!this.#retrying && !this.#flush()) this.#retrying = this.#retry();
  }

  async #retry(): Promise<void> {
    this.#source.pause();
    do await sleep(RETRY_MS);
    while (!this.#flush());
    this.#retrying = undefined;
    this.#source.resume();
  }

  #flush(): boolean {
    let rest = Buffer.concat(this.#unwritten);
    try {
      while (rest.length > 0) rest = rest.subarray(this.#writeSome(rest));
      this.#unwritten = [];
      return true;
    } catch (error) {
      // A disk may get room again. A folder that was deleted has no reader to wait for.
      const isFolderGone = (error as NodeJS.ErrnoException).code === 'ENOENT';
      this.#unwritten = isFolderGone ? [] : [rest];
      return isFolderGone;
    } finally {
      this.#onWritten();
    }
  }

  #writeSome(chunk: Buffer): number {
    const room = SEGMENT_BYTES - (this.#position % SEGMENT_BYTES);
    this.#fd ??= openSync(segmentFile(Math.floor(this.#position / SEGMENT_BYTES)), 'a', 0o600);
    const written = writeSync(this.#fd, chunk, 0, Math.min(room, chunk.length));
    this.#position += written;
    if (written === room) {
      closeSync(this.#fd);
      this.#fd = undefined;
    }
    return written;
  }
}
