import { HoldfastError } from '../../protocol/errors.ts';
import { byId } from '../../protocol/fold.ts';
import type { AgentRequest } from '../../protocol/requests.ts';
import type { Target } from '../naming.ts';
import { tell } from '../output.ts';
import { askFor, sayHowToAnswer, showRequest } from '../requests.ts';
import type { Screen } from './screen.ts';

/** Puts each request to the person once, one at a time, and drops the question if it is answered elsewhere. */
export class Asker {
  readonly #target: Target;
  readonly #screen: Screen;
  readonly #open = new Map<string, AbortController>();
  #asking = Promise.resolve();

  constructor(target: Target, screen: Screen) {
    this.#target = target;
    this.#screen = screen;
  }

  update(requests: AgentRequest[]): void {
    for (const [id, closed] of this.#open) {
      if (byId(requests, id)) continue;
      closed.abort();
      this.#open.delete(id);
    }
    for (const request of requests.filter(({ id }) => !this.#open.has(id))) {
      const closed = new AbortController();
      this.#open.set(request.id, closed);
      this.#asking = this.#asking.then(async () => {
        if (!closed.signal.aborted) await this.#screen.whileAsking(() => this.#ask(request, closed.signal));
      });
    }
  }

  close(): Promise<void> {
    this.update([]);
    return this.#asking;
  }

  async #ask(request: AgentRequest, closed: AbortSignal): Promise<void> {
    const { api, sessionId } = this.#target;
    showRequest(request);
    const answer = await askFor(request, closed);
    if (closed.aborted) return tell('· It no longer waits for an answer from here', 'dim');
    if (!answer) return sayHowToAnswer(this.#target, request);
    try {
      await api.answerRequest({ ...answer, sessionId, requestId: request.id });
    } catch (cause) {
      const { code, message } = HoldfastError.from(cause);
      tell(message, 'red');
      if (code !== 'already_answered') sayHowToAnswer(this.#target, request);
    }
  }
}
