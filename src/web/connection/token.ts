import { createSavedStore } from '../ui/store.ts';

/** Kept in storage, which belongs to this port alone. A cookie would also go to every other port on localhost. */
export const token = createSavedStore<string | null>('token', null);

/** Takes the credential that a link carries, if it does, and clears it from the address. */
export async function signInFromLink(): Promise<void> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [given, code] = [fragment.get('token'), fragment.get('code')];
  if (!given && !code) return;
  history.replaceState(null, '', location.pathname + location.search);
  if (given) {
    // An old link must not sign a person out.
    const mayBeOld = token.get() !== null && token.get() !== given;
    const refused =
      mayBeOld && (await fetch('/api/server', { headers: { authorization: `Bearer ${given}` } })).status === 401;
    return refused ? undefined : token.set(given);
  }
  const response = await fetch('/sign-in', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ code }),
  });
  if (response.ok) token.set(((await response.json()) as { token: string }).token);
}
