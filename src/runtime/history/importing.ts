import type { Conversation } from '../../protocol/agents.ts';
import type { Input } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { findAdapter } from '../agent/agent-list.ts';
import { adoptEnvironment, cleanEnvironment } from '../agent/environment.ts';
import type { Context } from '../context.ts';
import { trustedFolder } from '../folders.ts';
import type { LiveSession } from '../session/live-session.ts';
import { titleFrom } from '../session/titles.ts';
import type { Sessions } from '../sessions.ts';
import { historyOf, replay } from './history.ts';
import { noteOrigin } from './origins.ts';
import { openElsewhere } from './terminal.ts';

/** Gives a look-up of the session that continues a conversation. */
function continuations({ store }: Context) {
  const ids = new Map(store.sessions().map(({ id, agent, conversation }) => [`${agent} ${conversation}`, id]));
  return (agent: string, conversation: string) => ids.get(`${agent} ${conversation}`);
}

/** Newest first. One agent's trouble does not hide another's conversations. */
export async function listConversations(context: Context): Promise<Conversation[]> {
  const lists = [...context.adapters.values()].map(async ({ id: agent, history, capabilities, unlisted }) => {
    try {
      const found = capabilities.import && !unlisted ? await history?.list(context.env) : [];
      return (found ?? []).map((conversation) => ({ ...conversation, agent }));
    } catch (error) {
      if (HoldfastError.from(error).code !== 'agent_not_installed') context.onError(error);
      return [];
    }
  });
  const conversations = (await Promise.all(lists)).flat().sort((one, other) => other.updatedAt - one.updatedAt);
  const sessionOf = continuations(context);
  return conversations.map((found) => ({
    ...found,
    title: titleFrom(found.title),
    sessionId: sessionOf(found.agent, found.id),
  }));
}

/** A conversation has one session: importing it again gives the same one. */
export async function importConversation(sessions: Sessions, input: Input<'importConversation'>): Promise<LiveSession> {
  const { context } = sessions;
  const { agent, conversationId, trust, environment } = input;
  const adapter = findAdapter(context, agent);
  const history = historyOf(adapter, 'continue a conversation from a terminal');
  const existing = () => sessions.find(continuations(context)(agent, conversationId) ?? '');
  const already = existing();
  if (already) return already;

  const env = environment ? cleanEnvironment(environment) : context.env;
  const found = (await history.list(env)).find(({ id }) => id === conversationId);
  if (!found) throw new HoldfastError('not_found', `${adapter.name} has no conversation ${conversationId}.`);
  const holder = await history.holder?.(conversationId, null, env);
  if (holder !== undefined) throw openElsewhere(adapter, holder);
  const cwd = trustedFolder(context, found.cwd, trust);
  const events = await history.read(conversationId, env);

  const session =
    existing() ??
    sessions.create(agent, { cwd }, (created) => {
      const { journal } = created;
      adoptEnvironment(created, environment);
      journal.records.set('terminal', 'used');
      journal.emit({ type: 'session.updated', change: { title: titleFrom(found.title) } });
      journal.emit({ type: 'conversation.changed', conversation: conversationId });
      replay(journal, events);
    });
  await noteOrigin(session);
  return session;
}
