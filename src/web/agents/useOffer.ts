import type { AgentInfo } from '../../protocol/agents.ts';
import type { Session } from '../../protocol/session.ts';
import { api } from '../connection/api.ts';
import { connection } from '../connection/connect.ts';
import { useIsOffline } from '../connection/sessions.ts';
import { useStore } from '../ui/store.ts';
import { useQuery } from '../ui/useQuery.ts';

const lastOffers = new Map<string, AgentInfo>();

/** What a session's agent offers. It is asked again whenever its process may have learnt more. */
export function useOffer(session: Session): AgentInfo | undefined {
  const { id: sessionId, pid, inForce, settings } = session;
  const reach = [useStore(connection).state, useIsOffline(session)];
  useQuery(
    async (signal) => lastOffers.set(sessionId, await api.getOffer({ sessionId }, { signal })),
    [sessionId, pid, inForce, settings.cwd, ...reach],
  );
  return lastOffers.get(sessionId);
}
