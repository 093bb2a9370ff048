import type { ReactNode } from 'react';
import { useQuery } from './useQuery.ts';

/** A part whose code is fetched when it is first shown. React's own `lazy` would hold it back for 300 ms. */
export function Lazy<Module>({ load, children }: { load(): Promise<Module>; children(module: Module): ReactNode }) {
  const { data, error } = useQuery(load, []);
  if (error) throw error;
  return data && children(data);
}
