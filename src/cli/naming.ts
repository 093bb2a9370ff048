import type { Command } from 'commander';
import type { ServerApi } from '../protocol/api.ts';
import { HoldfastError } from '../protocol/errors.ts';
import type { Session } from '../protocol/session.ts';
import { type LocalServer, serverFor } from './local-server.ts';
import { plainLine } from './plain.ts';

const CHOICES_SHOWN = 10;
const SHORT_ID_LENGTH = 8;

interface Named {
  id: string;
  title: string;
}

export const shortId = ({ id }: { id: string }): string => id.slice(0, SHORT_ID_LENGTH);

const folded = (text: string) => text.trim().normalize().toLowerCase();

const isNamed = ({ id, title }: Named, wanted: string) => folded(id).startsWith(wanted) || folded(title) === wanted;

/** The best matches for a name. A few letters, such as `db` or `e2e`, may mean a part of a title as well as an id. */
export function matches<Item extends Named>(items: Item[], name: string): Item[] {
  const wanted = folded(name);
  const tests: ((item: Item) => boolean)[] = [
    ({ id }) => id === name,
    (item) => (wanted.length < SHORT_ID_LENGTH ? folded(item.title) === wanted : isNamed(item, wanted)),
    (item) => isNamed(item, wanted) || folded(item.title).includes(wanted),
  ];
  return (wanted && tests.map((test) => items.filter(test)).find((found) => found.length > 0)) || [];
}

/** The one item that a name fits. Only `loosely` is a part of its title enough. */
export function pick<Item extends Named>(items: Item[], name: string, noun: string, loosely = true): Item {
  const found = matches(items, name);
  if (found.length > 1) throw new HoldfastError('conflict', `"${name}" fits more than one ${noun}:${listed(found)}`);
  if (found[0] && (loosely || isNamed(found[0], folded(name)))) return found[0];
  const advice = found[0] ? ` Give its id or its whole title:${listed(found)}` : '';
  throw new HoldfastError('not_found', `There is no ${noun} "${name}".${advice}`);
}

export const listed = (items: Named[]): string =>
  items
    .slice(0, CHOICES_SHOWN)
    .map(({ id, title }) => `\n  ${plainLine(id)}  ${plainLine(title)}`)
    .join('') + (items.length > CHOICES_SHOWN ? `\n  and ${items.length - CHOICES_SHOWN} more` : '');

/** A session that a command acts on, as it was when it was looked up. */
export interface Target {
  command: Command;
  server: LocalServer;
  api: ServerApi;
  session: Session;
  sessionId: string;
}

export const targetOf = (command: Command, server: LocalServer, session: Session): Target => ({
  command,
  server,
  api: server.client.api,
  session,
  sessionId: session.id,
});

export async function findTarget(command: Command, name: string): Promise<Target> {
  const server = await serverFor(command);
  return targetOf(command, server, pick(await server.client.sessions(), name, 'session'));
}

export const sessionVerb = (program: Command, name: string, description: string): Command =>
  program.command(name).description(description).argument('<session>', 'the start of its id, or its title');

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
