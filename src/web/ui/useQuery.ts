import { type DependencyList, useEffect, useState } from 'react';
import { HoldfastError } from '../../protocol/errors.ts';

const RETRY_MS = 2000;

interface Query<Data> {
  /** The latest answer. It stays while the next one loads. */
  data?: Data;
  error?: HoldfastError;
  loading: boolean;
}

/**
 * Runs `load` whenever `inputs` change, and drops an answer that a newer question has overtaken. While the server or a
 * machine is out of reach, it keeps asking.
 */
export function useQuery<Data>(load: (signal: AbortSignal) => Promise<Data>, inputs: DependencyList): Query<Data> {
  const [query, setQuery] = useState<Query<Data>>({ loading: true });
  useEffect(() => {
    const asking = new AbortController();
    const { signal } = asking;
    async function ask() {
      if (signal.aborted) return;
      try {
        const data = await load(signal);
        if (!signal.aborted) setQuery({ data, loading: false });
      } catch (cause) {
        const error = HoldfastError.from(cause);
        if (!signal.aborted) setQuery({ error, loading: false });
        if (error.code === 'unreachable') setTimeout(ask, RETRY_MS);
      }
    }
    setQuery((last) => (last.loading ? last : { ...last, loading: true }));
    void ask();
    return () => asking.abort();
    // biome-ignore lint/correctness/useExhaustiveDependencies: the caller lists what `load` depends on
  }, inputs);
  return query;
}
