import { MessageSquare } from 'lucide-react';
import { useState } from 'react';
import type { Conversation } from '../../protocol/agents.ts';
import type { Session } from '../../protocol/session.ts';
import { api } from '../connection/api.ts';
import { MachineField } from '../hosts/MachineField.tsx';
import { withTrust } from '../new-session/trust.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { VERBATIM } from '../ui/Field.tsx';
import { formatTime } from '../ui/format.ts';
import { Listbox, useListbox } from '../ui/Listbox.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useAction } from '../ui/useAction.ts';
import { useQuery } from '../ui/useQuery.ts';
import { goTo } from './actions.tsx';
import './history.css';
import './search.css';

const MOST_SHOWN = 100;

/** Gives undefined if the person does not trust its folder. */
function sessionOf({ agent, id, cwd, sessionId }: Conversation, host?: string): Promise<Session | undefined> {
  if (sessionId) return api.getSession({ sessionId });
  return withTrust({ host, path: cwd }, () => api.importConversation({ host, agent, conversationId: id }));
}

const Summary = ({ conversation: { title, cwd, agent, updatedAt } }: { conversation: Conversation }) => (
  <span className="match">
    <span className="truncate">{title}</span>
    <span className="truncate muted">
      {agent} · {formatTime(updatedAt)} · {cwd}
    </span>
  </span>
);

export function ImportDialog({ onClose }: { onClose(): void }) {
  const [host, setHost] = useState<string>();
  const [filter, setFilter] = useState('');
  const listing = useQuery((signal) => api.listConversations({ host }, { signal }), [host]);
  const { busy, error = listing.error?.message, run } = useAction();
  const open = async (conversation: Conversation) => {
    const session = await sessionOf(conversation, host);
    if (!session) return;
    onClose();
    goTo(session);
  };

  const all = listing.loading ? [] : (listing.data?.conversations ?? []);
  const words = filter.toLowerCase().split(/\s+/);
  const found = all.filter(({ title, cwd, agent }) =>
    words.every((word) => `${title} ${cwd} ${agent}`.toLowerCase().includes(word)),
  );
  const options = found.slice(0, MOST_SHOWN).map((conversation) => ({
    key: `${conversation.agent} ${conversation.id}`,
    icon: MessageSquare,
    label: <Summary conversation={conversation} />,
    aside: conversation.sessionId && <span className="badge">Imported</span>,
    choose: () => run(() => open(conversation)),
  }));
  const list = useListbox(options, filter);

  const status = () => {
    if (busy) return 'Importing…';
    if (listing.loading) return 'Looking for conversations…';
    if (all.length === 0) return listing.data && 'No conversations were begun in a terminal on this machine.';
    if (found.length === 0) return 'No conversation matches.';
    return found.length > MOST_SHOWN
      ? `The latest ${MOST_SHOWN} of ${found.length}. Type to find others.`
      : 'Quit it in the terminal first, then continue it here.';
  };
  return (
    <Dialog title="Import a conversation" onClose={onClose} wide>
      <MachineField host={host} onChange={setHost} />
      <input
        className="input"
        role="combobox"
        aria-label="Find a conversation"
        aria-expanded={options.length > 0}
        placeholder="Find by title or folder"
        autoFocus
        value={filter}
        onChange={({ target }) => setFilter(target.value)}
        onKeyDown={(event) => list.onKeyDown(event)}
        {...list.fieldProps}
        {...VERBATIM}
      />
      <Listbox list={list} label="Conversations" className="conversations" />
      <p className="muted" role="status">
        {status()}
      </p>
      {error && <Notice>{error}</Notice>}
    </Dialog>
  );
}
