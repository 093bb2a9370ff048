import type { Session } from '../../protocol/session.ts';
import { projectFolderOf } from '../session/labels.ts';

export interface Project {
  key: string;
  folder: string;
  host?: string;
  /** The most recently active first. */
  sessions: Session[];
}

/** Projects are ordered by their newest session, so that they keep their places while agents work. */
export function groupByProject(sessions: Iterable<Session>): Project[] {
  const projects = new Map<string, Project>();
  for (const session of [...sessions].sort((a, b) => b.createdAt - a.createdAt)) {
    const folder = projectFolderOf(session);
    const key = `${session.host ?? ''}:${folder}`;
    const project = projects.get(key) ?? { key, folder, host: session.host, sessions: [] };
    project.sessions.push(session);
    projects.set(key, project);
  }
  for (const project of projects.values()) project.sessions.sort((a, b) => b.updatedAt - a.updatedAt);
  return [...projects.values()];
}

export const isActive = ({ status, tasks }: Session): boolean => status !== 'idle' || tasks.length > 0;

/** Archiving never hides work. */
export const isListed = (session: Session): boolean => !session.archived || isActive(session);
