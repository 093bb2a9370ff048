import type { Input } from '../../protocol/api.ts';
import { api } from '../connection/api.ts';
import { goTo } from '../history/actions.tsx';
import { withTrust } from './trust.tsx';

/** The session is made before its first message, so that its process starts while a person types that. */
export async function startSession(input: Input<'createSession'>): Promise<void> {
  const session = await withTrust({ host: input.host, path: input.settings.cwd ?? '' }, () => api.createSession(input));
  if (session) goTo(session);
}

export const startDemo = async (): Promise<void> => goTo(await api.createDemo({}));
