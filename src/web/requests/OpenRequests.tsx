import { useState } from 'react';
import { byId } from '../../protocol/fold.ts';
import type { Session } from '../../protocol/session.ts';
import { uncoverConversation } from '../app/panes.ts';
import { Button } from '../ui/Button.tsx';
import { RequestCard } from './RequestCard.tsx';

/** One at a time, oldest first. A request never takes the focus, since a person may be typing. */
export function OpenRequests({ session }: { session: Session }) {
  const [shownId, setShownId] = useState<string>();
  const { requests } = session;
  const request = byId(requests, shownId) ?? requests[0];
  if (!request) return null;
  const place = requests.indexOf(request) + 1;
  const pager = requests.length > 1 && (
    <Button variant="ghost" repeatable title="Show the next request" onClick={() => setShownId(requests[place]?.id)}>
      {place} of {requests.length}
    </Button>
  );
  return <RequestCard key={request.id} session={session} request={request} aside={pager} />;
}

export function focusRequest(): void {
  uncoverConversation();
  document.querySelector<HTMLElement>('.request [data-first-focus]')?.focus();
}
