import { type ErrorBody, messageOf } from '../../protocol/errors.ts';
import { isTokenShaped } from '../../protocol/token.ts';
import { createSavedStore, createStore } from '../ui/store.ts';

/** Kept in storage, which belongs to this port alone. A cookie would also go to every other port on localhost. */
export const token = createSavedStore<string | null>('token', null);

export const WRONG_TOKEN = 'That token is wrong, or has been replaced.';

/** Why the last link or paste did not sign the page in. */
export const signInProblem = createStore<string | undefined>(undefined);

async function redeem(code: string): Promise<string> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch('/sign-in', { method: 'POST', headers, body: JSON.stringify({ code }) });
  const answer = (await response.json()) as { token: string } | { error: ErrorBody };
  if ('error' in answer) throw new Error(answer.error.message);
  return answer.token;
}

async function check(given: string): Promise<string> {
  if (!isTokenShaped(given)) throw new Error('That is not a token or a sign-in link.');
  // With no other token to lose, it is kept at once: a reload during the check would lose this one.
  if (token.get() === null || token.get() === given) return given;
  const { status } = await fetch('/api/server', { headers: { authorization: `Bearer ${given}` } });
  if (status === 401) throw new Error(WRONG_TOKEN);
  return given;
}

const fragmentOf = (link: string) => new URLSearchParams(link.split('#')[1]);

/** Takes a token, or a link with a token or a code. One that is refused never signs a person out. */
export async function signIn(tokenOrLink: string): Promise<void> {
  const fragment = fragmentOf(tokenOrLink);
  const code = fragment.get('code');
  try {
    token.set(await (code ? redeem(code) : check(fragment.get('token') ?? tokenOrLink)));
    signInProblem.set(undefined);
  } catch (error) {
    signInProblem.set(messageOf(error));
  }
}

/** Takes the credential that the page's address carries, if it does, and clears it from there. */
export async function signInFromLink(): Promise<void> {
  const link = location.href;
  if (!['token', 'code'].some((name) => fragmentOf(link).has(name))) return;
  history.replaceState(null, '', location.pathname + location.search);
  await signIn(link);
}
