import type { Input, Output } from '../../protocol/api.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { SessionEvent } from '../../protocol/events.ts';
import { TranscriptFold } from '../../protocol/transcript.ts';
import { createStore, type Store } from '../ui/store.ts';

type GetPage = (query: Pick<Input<'getLog'>, 'before' | 'after'>) => Promise<Output<'getLog'>>;

export interface LogView {
  /** Its lists grow in place, and it is a new one after an older page has come. */
  fold: TranscriptFold;
  opened: boolean;
  hasOlder: boolean;
  /** It stops short of the present, and takes no live events until it has been read that far. */
  hasNewer: boolean;
  /** The id of the item that holds the event that it opened at. */
  focusId?: number;
  error?: string;
}

/** An unbroken stretch of a session's log, which grows by pages at either end and by live events. */
export class LogWindow {
  readonly view: Store<LogView> = createStore({
    fold: new TranscriptFold(),
    opened: false,
    hasOlder: false,
    hasNewer: false,
  } as LogView);
  readonly #getPage: GetPage;
  readonly #focusEventId: number | undefined;
  #events: SessionEvent[] = [];
  #older: number | null = null;
  /** Nothing is missing up to this id. */
  #last = 0;
  /** The log is known to reach this id. */
  #announced = 0;
  /** Live batches that came while newer events were being fetched; undefined while none are. */
  #held: [events: SessionEvent[], after: number][] | undefined;
  #loadingOlder = false;

  constructor(getPage: GetPage, focusEventId?: number) {
    this.#getPage = getPage;
    this.#focusEventId = focusEventId;
  }

  /** Takes a live batch, and the id of the event before it. */
  receive(events: SessionEvent[], after: number): void {
    this.#announced = Math.max(this.#announced, events.at(-1)?.id ?? after);
    const { opened, hasNewer } = this.view.get();
    if (this.#held) this.#held.push([events, after]);
    else if (hasNewer) return;
    else if (!opened || after > this.#last) void this.loadNewer();
    else this.#append(events.filter(({ id }) => id > this.#last));
  }

  /** Opens the window, or reads on from its end. */
  async loadNewer(): Promise<void> {
    if (this.#held) return;
    const held: [SessionEvent[], number][] = [];
    this.#held = held;
    if (this.view.get().error) this.#show({ error: undefined });
    try {
      await (this.view.get().opened ? this.#readOn() : this.#open());
    } catch (error) {
      this.#show({ error: messageOf(error) });
      return;
    } finally {
      this.#held = undefined;
    }
    for (const [events, after] of held) this.receive(events, after);
  }

  async loadOlder(): Promise<void> {
    if (this.#older === null || this.#loadingOlder) return;
    this.#loadingOlder = true;
    const page = await this.#getPage({ before: this.#older }).catch((error) => this.#show({ error: messageOf(error) }));
    this.#loadingOlder = false;
    if (page) this.#refold([...page.events, ...this.#events], page.next);
  }

  async #open() {
    const focus = this.#focusEventId;
    const announced = this.#announced;
    const [earlier, later] = await Promise.all([
      this.#getPage({ before: focus }),
      focus === undefined ? undefined : this.#getPage({ after: focus - 1 }),
    ]);
    const events = [...earlier.events, ...(later?.events ?? [])];
    this.#last = later?.next ?? Math.max(announced, events.at(-1)?.id ?? 0);
    this.#refold(events, earlier.next, { opened: true, hasNewer: !!later?.next });
  }

  /** A reader far back gets one page. A window that follows the present gets all that it missed. */
  async #readOn() {
    for (let more = true; more; ) {
      const announced = this.#announced;
      const { events, next } = await this.#getPage({ after: this.#last });
      const hasNewer = this.view.get().hasNewer && next !== null;
      this.#append(events, { hasNewer });
      this.#last = next ?? Math.max(announced, this.#last);
      more = next !== null && !hasNewer;
    }
  }

  #append(events: SessionEvent[], change?: Partial<LogView>) {
    const { fold } = this.view.get();
    for (const event of events) {
      this.#events.push(event);
      this.#last = event.id;
      fold.add(event);
    }
    if (events.length > 0 || change) this.#show({ ...change });
  }

  /** Older events give meaning to newer ones, such as the start of a call to its result, so all are folded again. */
  #refold(events: SessionEvent[], older: number | null, change?: Partial<LogView>) {
    const fold = new TranscriptFold();
    let focusId: number | undefined;
    for (const event of events) {
      const item = fold.add(event);
      if (event.id >= (this.#focusEventId ?? Number.POSITIVE_INFINITY)) focusId ??= item?.id;
    }
    this.#events = events;
    this.#older = older;
    this.#show({ ...change, fold, focusId, hasOlder: older !== null, error: undefined });
  }

  #show(change: Partial<LogView>) {
    this.view.set({ ...this.view.get(), ...change });
  }
}
