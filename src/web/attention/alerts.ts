import type { AgentRequest } from '../../protocol/requests.ts';
import type { Session } from '../../protocol/session.ts';

/** Not while a task still runs: that session will have more to say. */
const isDoneAndUnread = ({ status, unread }: Session) => status === 'idle' && unread;

export const wantsAttention = (session: Session): boolean =>
  session.status === 'needs_input' || (isDoneAndUnread(session) && !session.archived);

function describe(request: AgentRequest): string {
  if (request.kind === 'approval') return `Needs approval: ${request.tool.title}`;
  return request.kind === 'plan' ? 'Has a plan for you to review' : 'Has a question for you';
}

/** What to tell a person who is looking elsewhere about a change in a session, if anything. */
export function alertFor(before: Session, after: Session): string | undefined {
  const opened = after.requests.find(({ id }) => !before.requests.some((old) => old.id === id));
  if (opened) return describe(opened);
  return before.status !== 'idle' && isDoneAndUnread(after) ? 'Done' : undefined;
}
