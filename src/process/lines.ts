const NEWLINE = 0x0a;

/** Cuts bytes at newlines, and at nothing else: U+2028 is ordinary text in JSON. */
export class LineSplitter {
  readonly #maxBytes: number;
  #parts: Buffer[] = [];
  #heldBytes = 0;

  constructor(maxBytes = Number.POSITIVE_INFINITY) {
    this.#maxBytes = maxBytes;
  }

  /** The bytes since the last newline. */
  get heldBytes(): number {
    return this.#heldBytes;
  }

  /** Calls back for each whole line, with null for one that is too long. The caller may reuse `chunk` afterwards. */
  push(chunk: Buffer, onLine: (line: string | null) => void): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      onLine(this.#finish(chunk, start, end));
      start = end + 1;
    }
    this.#heldBytes += chunk.length - start;
    if (this.#heldBytes > this.#maxBytes) this.#parts = [];
    else if (start < chunk.length) this.#parts.push(Buffer.from(chunk.subarray(start)));
  }

  #finish(chunk: Buffer, start: number, end: number): string | null {
    const tooLong = this.#heldBytes + end - start > this.#maxBytes;
    if (this.#heldBytes === 0) return tooLong ? null : chunk.toString('utf8', start, end);
    const parts = this.#parts;
    this.#parts = [];
    this.#heldBytes = 0;
    return tooLong ? null : Buffer.concat([...parts, chunk.subarray(start, end)]).toString();
  }
}
