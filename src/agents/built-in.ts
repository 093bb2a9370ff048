import type { Adapter } from './adapter.ts';
import { claude } from './claude/adapter.ts';

export async function builtInAdapters(_dataDir: string): Promise<Adapter[]> {
  return [claude()];
}
