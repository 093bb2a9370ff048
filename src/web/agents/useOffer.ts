import type { AgentInfo } from '../../protocol/agents.ts';
import type { Session } from '../../protocol/session.ts';
import { api } from '../connection/api.ts';
import { useIsReachable } from '../connection/connect.ts';
import { useQuery } from '../ui/useQuery.ts';

const lastOffers = new Map<string, AgentInfo>();

/** What a session's agent offers. It is asked again whenever its process may have learnt more. */
export function useOffer(session: Session): AgentInfo | undefined {
  const { id: sessionId, pid, inForce, settings } = session;
  const isReachable = useIsReachable(session);
  useQuery(
    async (signal) => lastOffers.set(sessionId, await api.getOffer({ sessionId }, { signal })),
    [sessionId, pid, inForce, settings.cwd, isReachable],
  );
  return lastOffers.get(sessionId);
}
