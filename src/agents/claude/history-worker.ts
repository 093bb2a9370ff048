// Runs one request and exits. The SDK finds conversations by this process's environment, and is too big to keep.
import * as sdk from '@anthropic-ai/claude-agent-sdk';
import { messageOf } from '../../protocol/errors.ts';

const MAX_LISTED = 500;

/** What the SDK gives beyond its types. */
export interface StoredMessage extends sdk.SessionMessage {
  timestamp?: string;
  origin?: { kind: string };
  is_meta?: boolean;
  isCompactSummary?: boolean;
  isQueuedCommand?: boolean;
}

async function entriesOf(conversation: string): Promise<sdk.SessionStoreEntry[]> {
  const entries: sdk.SessionStoreEntry[] = [];
  const append = async (_: unknown, batch: sdk.SessionStoreEntry[]) =>
    void entries.push(...batch.filter(({ uuid }) => uuid));
  await sdk.importSessionToStore(conversation, { append, load: async () => null }, { includeSubagents: false });
  return entries;
}

const requests = {
  list: () => sdk.listSessions({ includeProgrammatic: false, limit: MAX_LISTED }),

  /** The SDK gives only what followed the last compaction, so it is asked again for what led up to each. */
  async read(conversation: string): Promise<StoredMessage[]> {
    const entries = await entriesOf(conversation);
    const places = new Map<unknown, number>(entries.map(({ uuid }, place) => [uuid, place]));
    const parts: StoredMessage[][] = [];
    for (let end = entries.length; end > 0; ) {
      const sessionStore = { append: async () => {}, load: async () => entries.slice(0, end) };
      const part = await sdk.getSessionMessages(conversation, { sessionStore, includeSystemMessages: true });
      parts.unshift(part);
      const boundary = entries[places.get(part[0]?.uuid) ?? -1];
      end = Math.min(end - 1, (places.get(boundary?.logicalParentUuid) ?? -1) + 1);
    }
    // A compaction repeats the messages that it kept.
    return [...new Map(parts.flat().map((message) => [message.uuid, message])).values()];
  },

  async fork(conversation: string, anchor?: string | null): Promise<string> {
    return (await sdk.forkSession(conversation, { upToMessageId: anchor ?? undefined })).sessionId;
  },

  async renamed(fork: string): Promise<Record<string, string>> {
    const copies = (await entriesOf(fork)) as { uuid: string; forkedFrom?: { messageUuid: string } }[];
    return Object.fromEntries(
      copies.flatMap(({ uuid, forkedFrom }) => (forkedFrom ? [[forkedFrom.messageUuid, uuid]] : [])),
    );
  },
};

export type Requests = typeof requests;

try {
  const [name, ...args] = JSON.parse(process.argv[2] ?? '') as [keyof Requests, string, string?];
  process.stdout.write(JSON.stringify(await requests[name](...args)));
} catch (error) {
  process.stderr.write(messageOf(error));
  process.exitCode = 1;
}
