import type { AgentRequest } from '../../protocol/requests.ts';
import type { Session } from '../../protocol/session.ts';
import { api } from '../connection/api.ts';

/** Not while a task still runs: that session will have more to say. */
const isDoneAndUnread = ({ status, unread }: Session) => status === 'idle' && unread;

export const wantsAttention = (session: Session): boolean =>
  session.status === 'needs_input' || (isDoneAndUnread(session) && !session.archived);

function describe(request: AgentRequest): string {
  if (request.kind === 'approval') return `Needs approval: ${request.tool.title}`;
  return request.kind === 'plan' ? 'Has a plan for you to review' : 'Has a question for you';
}

async function describeEnd(sessionId: string): Promise<string> {
  const { turns } = await api.listTurns({ sessionId }).catch(() => ({ turns: [] }));
  const error = turns.at(-1)?.error;
  return error ? `Failed: ${error.message}` : 'Done';
}

/** What to tell a person who is looking elsewhere about a change in a session, if anything. */
export async function alertFor(before: Session, after: Session): Promise<string | undefined> {
  const opened = after.requests.find(({ id }) => !before.requests.some((old) => old.id === id));
  if (opened) return describe(opened);
  return before.status !== 'idle' && isDoneAndUnread(after) ? describeEnd(after.id) : undefined;
}
