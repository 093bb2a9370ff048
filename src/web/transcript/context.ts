import { createContext, use, useState } from 'react';
import type { AgentInfo } from '../../protocol/agents.ts';
import type { TranscriptItem } from '../../protocol/transcript-items.ts';

/** What every row of one transcript shares. */
export interface Reading {
  sessionId: string;
  cwd: string;
  offer?: AgentInfo;
  /** The item that a search led to. */
  focusId?: number;
  /** Which rows the reader has opened or closed. A row that scrolls out of sight unmounts, and must remember. */
  toggled: Map<number, boolean>;
  onToggle?(): void;
}

export const ReadingContext = createContext<Reading>({ sessionId: '', cwd: '', toggled: new Map() });

export const holds = (item: TranscriptItem, id: number | undefined): boolean =>
  id !== undefined && (item.id === id || (item.kind === 'work' && item.steps.some((step) => holds(step, id))));

export function useOpen(item: TranscriptItem, byDefault = false): [open: boolean, toggle: () => void] {
  const { toggled, focusId, onToggle } = use(ReadingContext);
  const [choice, setChoice] = useState(toggled.get(item.id));
  const open = choice ?? (byDefault || holds(item, focusId));
  const toggle = () => {
    onToggle?.();
    toggled.set(item.id, !open);
    setChoice(!open);
  };
  return [open, toggle];
}
