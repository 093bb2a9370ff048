import { type DependencyList, useEffect, useState } from 'react';
import { HoldfastError } from '../../protocol/errors.ts';

interface Query<Data> {
  /** The latest answer. It stays while the next one loads. */
  data?: Data;
  error?: HoldfastError;
  loading: boolean;
}

/** Runs `load` whenever `inputs` change, and drops an answer that a newer question has overtaken. */
export function useQuery<Data>(load: (signal: AbortSignal) => Promise<Data>, inputs: DependencyList): Query<Data> {
  const [query, setQuery] = useState<Query<Data>>({ loading: true });
  useEffect(() => {
    const asking = new AbortController();
    const settle = (result: Query<Data>) => asking.signal.aborted || setQuery(result);
    setQuery((last) => (last.loading ? last : { ...last, loading: true }));
    load(asking.signal).then(
      (data) => settle({ data, loading: false }),
      (error) => settle({ error: HoldfastError.from(error), loading: false }),
    );
    return () => asking.abort();
    // biome-ignore lint/correctness/useExhaustiveDependencies: the caller lists what `load` depends on
  }, inputs);
  return query;
}
