import { paint, type Style, tell, write } from '../output.ts';
import { plainLine } from '../plain.ts';

const CLEAR_LINE = '\r\x1b[K';
const unwrapped = (text: string) => `\x1b[?7l${text}\x1b[?7h`;

/** The reply goes to standard output and all else to standard error, without either cutting into the other's line. */
export class Screen {
  /** Through a pipe, as to `tee`, the reply reaches the screen late, and would be rubbed out with the status line. */
  readonly #isLive = process.stdout.isTTY && process.stderr.isTTY && process.env.TERM !== 'dumb';
  /** `interrupted` is a line that the reply has not ended, and that a note has broken into. */
  #line: 'ended' | 'open' | 'interrupted' = 'ended';
  #status = '';
  #showsStatus = false;
  /** Output that waits while a person is asked something. */
  #held: (() => void)[] | undefined;

  text(text: string): void {
    this.#draw(() => {
      // On a screen, a note already parts two paragraphs.
      const shown = this.#line === 'interrupted' && process.stdout.isTTY ? text.replace(/^\n+/, '') : text;
      write(shown);
      if (shown) this.#line = shown.endsWith('\n') ? 'ended' : 'open';
    });
  }

  endReply(): void {
    this.#draw(() => {
      if (this.#line === 'open' || (this.#line === 'interrupted' && !process.stdout.isTTY)) write('\n');
      this.#line = 'ended';
    });
  }

  note(text: string, style: Style = 'dim'): void {
    this.#draw(() => {
      this.#interrupt();
      tell(text, style);
    });
  }

  /** What is being waited for. A terminal keeps it on its last line; elsewhere, a `lasting` one is printed once. */
  status(text: string, lasting = false): void {
    if (text === this.#status) return;
    this.#status = text;
    if (this.#isLive) this.#draw(() => {});
    else if (lasting) this.note(text);
  }

  async whileAsking<Result>(ask: () => Promise<Result>): Promise<Result> {
    this.#hideStatus();
    this.#interrupt();
    const held: (() => void)[] = [];
    this.#held = held;
    try {
      return await ask();
    } finally {
      this.#held = undefined;
      for (const draw of held) this.#draw(draw);
    }
  }

  close(): void {
    this.#held = undefined;
    this.#status = '';
    this.endReply();
  }

  /** The line end goes with the note, so that a reply that is piped or saved holds the agent's text alone. */
  #interrupt(): void {
    if (this.#line !== 'open') return;
    process.stderr.write('\n');
    this.#line = 'interrupted';
  }

  #draw(draw: () => void): void {
    if (this.#held) {
      this.#held.push(draw);
      return;
    }
    this.#hideStatus();
    draw();
    this.#showsStatus = this.#isLive && this.#status !== '' && this.#line !== 'open';
    if (this.#showsStatus) process.stderr.write(unwrapped(paint('cyan', plainLine(this.#status), process.stderr)));
  }

  #hideStatus(): void {
    if (this.#showsStatus) process.stderr.write(CLEAR_LINE);
    this.#showsStatus = false;
  }
}
