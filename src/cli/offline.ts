import type { ServerApi } from '../protocol/api.ts';

/** Marks what is on a host that cannot be reached, and so is only as it was last seen. */
export async function markOffline<Item extends { host?: string }>(
  api: ServerApi,
  items: Item[],
): Promise<(Item & { offline?: true })[]> {
  if (!items.some(({ host }) => host)) return items;
  const { hosts } = await api.listHosts({});
  const offline = new Set(hosts.filter(({ state }) => state !== 'online').map(({ name }) => name));
  return items.map((item) => (item.host && offline.has(item.host) ? { ...item, offline: true } : item));
}
