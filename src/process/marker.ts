import { createHash } from 'node:crypto';

export const MARKER_VARIABLE = 'HOLDFAST_AGENT';
/** Set beside the marker, so that a `holdfast` that an agent runs finds the agent's own server. */
export const DATA_DIR_VARIABLE = 'HOLDFAST_DATA_DIR';

/** Inherited by all that an agent starts. It says whose a process is, even when no database can be read. */
export interface Marker {
  /** Stands for the data folder, so that two installs never touch each other's processes. */
  owner: string;
  sessionId: string;
  /** Random for each agent process. */
  runId: string;
}

export const ownerOf = (realDataDir: string): string =>
  createHash('sha256').update(realDataDir).digest('hex').slice(0, 16);

export const formatMarker = ({ owner, sessionId, runId }: Marker): string => `${owner}:${sessionId}:${runId}`;

export function parseMarker(text: string | undefined): Marker | undefined {
  const [owner, sessionId, runId] = text?.split(':') ?? [];
  return owner && sessionId && runId ? { owner, sessionId, runId } : undefined;
}
