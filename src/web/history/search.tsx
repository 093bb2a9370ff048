import { Bot, SquareTerminal, User } from 'lucide-react';
import type { SearchResult } from '../../protocol/workspace.ts';
import { api } from '../connection/api.ts';
import { navigate, sessionPath } from '../connection/router.ts';
import { sessions } from '../connection/sessions.ts';
import { titleOf } from '../session/labels.ts';
import { formatTime } from '../ui/format.ts';
import type { Option } from '../ui/Listbox.tsx';
import { createStore } from '../ui/store.ts';
import { useQuery } from '../ui/useQuery.ts';
import './search.css';

const ROLE_ICONS = { user: User, agent: Bot, tool: SquareTerminal };

/** The result that a person last went to. */
export const chosenMatch = createStore<SearchResult | undefined>(undefined);

function Match({ result: { sessionId, snippet, at } }: { result: SearchResult }) {
  const session = sessions.get().get(sessionId);
  return (
    <span className="match">
      <span className="truncate">
        {snippet[0]}
        <mark>{snippet[1]}</mark>
        {snippet[2]}
      </span>
      <span className="truncate muted">
        {session && `${titleOf(session)} · `}
        {formatTime(at)}
      </span>
    </span>
  );
}

/** Matches in the text of all sessions, as options for the palette. */
export function useMatches(query: string): { matches: Option[]; searching: boolean; error?: Error } {
  const q = query.trim();
  const { data, loading, error } = useQuery(async (signal) => (q ? api.search({ q }, { signal }) : undefined), [q]);
  const matches = (data?.results ?? []).map((result) => ({
    key: `${result.sessionId} ${result.eventId}`,
    group: 'In conversations',
    icon: ROLE_ICONS[result.role],
    label: <Match result={result} />,
    choose() {
      chosenMatch.set({ ...result });
      navigate(sessionPath(result.sessionId, result.eventId));
    },
  }));
  return { matches, searching: loading, error };
}
