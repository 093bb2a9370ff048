import { useState } from 'react';
import type { AgentInfo } from '../../protocol/agents.ts';
import { api } from '../connection/api.ts';
import { createSavedStore, useStore } from '../ui/store.ts';
import { useQuery } from '../ui/useQuery.ts';

/** Asking every agent takes seconds, so each machine's last answer stands in meanwhile. */
const lastAnswers = createSavedStore<Record<string, AgentInfo[]>>('agents', {});

export function useAgents(host: string | undefined) {
  const [refreshes, setRefreshes] = useState(0);
  const { loading, error } = useQuery(
    async (signal) => {
      const ask = async (options: { refresh?: boolean; partial?: boolean }) => {
        const { agents } = await api.listAgents({ host, ...options }, { signal });
        lastAnswers.set({ ...lastAnswers.get(), [host ?? '']: agents });
      };
      if (!lastAnswers.get()[host ?? '']) await ask({ partial: true });
      await ask({ refresh: refreshes > 0 });
    },
    [host, refreshes],
  );
  return { agents: useStore(lastAnswers)[host ?? ''], loading, error, refresh: () => setRefreshes(refreshes + 1) };
}

export function readinessOf({ installed, problem, login }: AgentInfo) {
  if (!installed) return { ready: false, label: 'Not installed', detail: problem };
  if (problem) return { ready: false, label: 'Not working', tone: 'danger', detail: problem };
  if (login.state === 'logged_out')
    return { ready: false, label: 'Not logged in', tone: 'warning', detail: login.detail };
  return {
    ready: true,
    label: login.state === 'logged_in' ? 'Logged in' : 'Installed',
    tone: 'accent',
    detail: login.detail,
  };
}
