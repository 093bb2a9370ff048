import { paint, type Style, tell, write } from '../output.ts';
import { plainLine } from '../plain.ts';

const CLEAR_LINE = '\r\x1b[K';
const unwrapped = (text: string) => `\x1b[?7l${text}\x1b[?7h`;

/** The reply goes to standard output and all else to standard error, without either cutting into the other's line. */
export class Screen {
  readonly #isLive = process.stderr.isTTY && process.env.TERM !== 'dumb';
  #isMidLine = false;
  #status = '';
  #showsStatus = false;
  /** Output that waits while a person is asked something. */
  #held: (() => void)[] | undefined;

  text(text: string): void {
    this.#draw(() => {
      write(text);
      this.#isMidLine = !text.endsWith('\n');
    });
  }

  /** Starts a new line of the reply, and then lets `print` write whole lines. */
  lines(print?: () => void): void {
    this.#draw(() => {
      if (this.#isMidLine) write('\n');
      this.#isMidLine = false;
      print?.();
    });
  }

  note(text: string, style: Style = 'dim'): void {
    this.lines(() => tell(text, style));
  }

  /** What is being waited for. A terminal keeps it on its last line; elsewhere, a `lasting` one is printed once. */
  status(text: string, lasting = false): void {
    if (text === this.#status) return;
    this.#status = text;
    if (this.#isLive) this.#draw(() => {});
    else if (lasting) this.note(text);
  }

  async whileAsking<Result>(ask: () => Promise<Result>): Promise<Result> {
    this.lines();
    this.#hideStatus();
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
    this.lines();
  }

  #draw(draw: () => void): void {
    if (this.#held) {
      this.#held.push(draw);
      return;
    }
    this.#hideStatus();
    draw();
    this.#showsStatus = this.#isLive && this.#status !== '' && !this.#isMidLine;
    if (this.#showsStatus) process.stderr.write(unwrapped(paint('cyan', plainLine(this.#status), process.stderr)));
  }

  #hideStatus(): void {
    if (this.#showsStatus) process.stderr.write(CLEAR_LINE);
    this.#showsStatus = false;
  }
}
