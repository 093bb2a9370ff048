import type { SessionEvent } from '../protocol/events.ts';
import type { SearchResult } from '../protocol/workspace.ts';
import type { Database } from './database.ts';
import { EventLog } from './event-log.ts';
import { storedForm } from './words.ts';

/** Longer text is cut up, so that no step of indexing or searching takes long. The cuts overlap, to split no match. */
const PASSAGE_LENGTH = 16_000;
const OVERLAP = 200;
/** A passage's id is its time and a counter, so the index gives the newest first with no sorting. */
export const IDS_PER_MILLISECOND = 1000;

interface Passage {
  /** Absent until it is stored. */
  id?: number;
  event: number;
  at: number;
  role: SearchResult['role'];
  /** The same for all passages of one message, reply or tool call. */
  source: string;
  text: string;
}

/** The reply that each agent is in the middle of: the main one under '', a subagent under its own name. */
type OpenRuns = Map<string, Passage>;

/** Who spoke or made a call: a subagent, or '' for the main agent. */
export const speakerOf = (event: SessionEvent): string =>
  event.type === 'subagent.text' || event.type === 'tool.started' ? (event.taskId ?? event.parentToolId ?? '') : '';

function freeId(database: Database, at: number): number {
  for (let low = Math.floor(at) * IDS_PER_MILLISECOND; ; low += IDS_PER_MILLISECOND) {
    const high = low + IDS_PER_MILLISECOND - 1;
    const sql = 'SELECT max(id) AS id FROM passages WHERE id BETWEEN ? AND ?';
    const last = database.get<{ id: number | null }>(sql, low, high)?.id ?? low - 1;
    if (last < high) return last + 1;
  }
}

/** Leaves `passage` as its last part, which later text may extend. */
function save(database: Database, session: number, passage: Passage): void {
  if (passage.id !== undefined) database.run('DELETE FROM passages WHERE id = ?', passage.id);
  const { event, at, role, source, text } = passage;
  for (let start = 0; start === 0 || start + OVERLAP < text.length; start += PASSAGE_LENGTH - OVERLAP) {
    passage.id = freeId(database, at);
    passage.text = text.slice(start, start + PASSAGE_LENGTH);
    const sql = 'INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, NULL)';
    database.run(sql, passage.id, session, event, role, source, storedForm(passage.text));
  }
}

/** The passages that these events begin or extend. */
function passagesOf(events: SessionEvent[], open: OpenRuns): Set<Passage> {
  const passages = new Set<Passage>();
  for (const event of events) {
    const place = { event: event.id, at: event.at, source: `event ${event.id}` };
    const actor = speakerOf(event);
    switch (event.type) {
      case 'text.delta':
      case 'subagent.text': {
        if (!open.has(actor) && event.text.trim() === '') break;
        const run = open.get(actor) ?? { ...place, role: 'agent', text: '' };
        run.text += event.text;
        open.set(actor, run);
        passages.add(run);
        break;
      }
      case 'tool.started': {
        const { id, title, command = '' } = event.tool;
        const text = command.includes(title) ? command : `${title} ${command}`;
        passages.add({ ...place, role: 'tool', source: `tool ${id}`, text });
        open.delete(actor);
        break;
      }
      case 'message.taken':
        passages.add({ ...place, role: 'user', text: event.text });
        open.delete('');
        break;
      case 'thinking.delta':
      case 'notice':
      case 'turn.ended':
        open.delete('');
        break;
      case 'task.ended':
        open.delete(event.taskId);
        break;
      case 'tool.ended':
        open.delete(event.toolId);
        break;
    }
  }
  return passages;
}

/** Turns the next page of a session's log into passages. */
export function collectPassages(database: Database, session: number): void {
  const sql = 'SELECT event, runs FROM passage_progress WHERE session = ?';
  const progress = database.get<{ event: number; runs: string }>(sql, session);
  const open: OpenRuns = new Map(JSON.parse(progress?.runs ?? '[]'));
  const { events } = new EventLog(database, session).page({ after: progress?.event ?? 0 });
  for (const passage of passagesOf(events, open)) save(database, session, passage);
  const last = events.at(-1)?.id ?? progress?.event ?? 0;
  database.run('INSERT OR REPLACE INTO passage_progress VALUES (?, ?, ?)', session, last, JSON.stringify([...open]));
}
