import type { SessionEvent } from '../protocol/events.ts';
import { byId } from '../protocol/fold.ts';
import type { SessionState } from '../protocol/session.ts';
import type { Database } from './database.ts';

/** Keeps the tables that let a look-up skip the log. `state` already includes the event. */
export function project(database: Database, session: number, event: SessionEvent, state: SessionState): void {
  switch (event.type) {
    case 'turn.started':
      database.run('INSERT INTO turns VALUES (?, ?, ?, NULL)', session, event.turnId, event.id);
      break;
    case 'turn.ended':
      database.run('UPDATE turns SET last_event = ? WHERE session = ? AND id = ?', event.id, session, event.turnId);
      break;
    case 'message.taken':
      // From here on the log holds its text.
      database.run(
        'INSERT OR REPLACE INTO messages VALUES (?, ?, ?, ?, NULL)',
        session,
        event.messageId,
        state.turn?.id ?? null,
        event.id,
      );
      break;
    case 'message.removed':
      database.run('UPDATE messages SET data = NULL WHERE session = ? AND id = ?', session, event.messageId);
      break;
    case 'task.updated':
    case 'task.ended': {
      const task = byId(state.endedTasks, event.taskId);
      const sql = 'INSERT OR REPLACE INTO ended_tasks VALUES (?, ?, ?, ?)';
      if (task) database.run(sql, session, task.id, event.id, JSON.stringify(task));
      break;
    }
    case 'request.closed':
      database.run(
        'INSERT OR REPLACE INTO closed_requests VALUES (?, ?, ?)',
        session,
        event.requestId,
        JSON.stringify(event),
      );
      break;
  }
}
