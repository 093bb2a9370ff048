import type { Session } from '../../protocol/session.ts';
import type { Update } from '../../protocol/updates.ts';

type Source = (signal: AbortSignal) => AsyncIterable<Update>;

export const newestFirst = (sessions: Session[]): Session[] => sessions.toSorted((a, b) => b.createdAt - a.createdAt);

/** One stream of updates from two. A snapshot replaces everything, so when either gives another, both start again. */
export async function* mergeUpdates(local: Source, remote: Source, signal?: AbortSignal): AsyncGenerator<Update> {
  while (!signal?.aborted) {
    const round = new AbortController();
    const endRound = () => round.abort();
    signal?.addEventListener('abort', endRound);
    const sources = [local, remote].map((source) => source(round.signal)[Symbol.asyncIterator]());
    try {
      const [own, others] = await Promise.all(
        sources.map(async (source): Promise<Update | undefined> => (await source.next()).value),
      );
      if (own?.type !== 'snapshot' || others?.type !== 'snapshot') return;
      yield { ...own, sessions: newestFirst([...own.sessions, ...others.sessions]), hosts: others.hosts };
      for await (const { done, value } of interleave(sources)) {
        if (done) return;
        if (value.type === 'snapshot') break;
        yield value;
      }
    } finally {
      signal?.removeEventListener('abort', endRound);
      endRound();
      await Promise.allSettled(sources.map((source) => source.return?.()));
    }
  }
}

/** Keeps one `next` open on each source. Racing them would pile up reactions on the one that stays quiet. */
async function* interleave<Item>(sources: AsyncIterator<Item>[]): AsyncGenerator<IteratorResult<Item>> {
  const ready: { source: AsyncIterator<Item>; result: Promise<IteratorResult<Item>> }[] = [];
  let wake = () => {};
  const pull = (source: AsyncIterator<Item>) => {
    const result = source.next();
    const settle = () => {
      ready.push({ source, result });
      wake();
    };
    result.then(settle, settle);
  };
  sources.forEach(pull);
  for (;;) {
    const next = ready.shift();
    if (next) {
      yield await next.result;
      pull(next.source);
    } else await new Promise<void>((resolve) => (wake = resolve));
  }
}
