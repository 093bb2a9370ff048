import type { Input } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { api } from '../connection/api.ts';
import { goTo } from '../history/actions.tsx';
import { askToTrust } from './trust.tsx';

/** The session is made before its first message, so that its process starts while a person types that. */
export async function startSession(input: Input<'createSession'>): Promise<void> {
  try {
    goTo(await api.createSession(input));
  } catch (error) {
    if (HoldfastError.from(error).code !== 'folder_not_trusted' || input.trust) throw error;
    if (await askToTrust(input.settings.cwd ?? '')) await startSession({ ...input, trust: true });
  }
}

export const startDemo = async (): Promise<void> => goTo(await api.createDemo({}));
