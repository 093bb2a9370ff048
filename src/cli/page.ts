import type { ServerApi } from '../protocol/api.ts';
import { isAgent } from './guard.ts';

/** The link holds a code that works once, never the token: other users can read a browser's command line. */
export async function openPage(url: string, api: Pick<ServerApi, 'createSignInCode'>, path = '/'): Promise<void> {
  if (!process.stdout.isTTY || isAgent()) return;
  const [{ default: open }, { code }] = await Promise.all([import('open'), api.createSignInCode({})]);
  // With no browser to open, the address that was printed serves.
  await open(`${url}${path}#code=${code}`).catch(() => {});
}

export const addressOf = ({ url, token }: { url: string; token: string }, path = '/'): string =>
  isAgent() ? `${url}${path}` : `${url}${path}#token=${token}`;

export const pathOf = ({ id }: { id: string }): string => `/sessions/${encodeURIComponent(id)}`;
