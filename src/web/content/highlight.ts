import { startTransition, useEffect, useRef, useState } from 'react';

export type ColoredLine = { text: string; color?: string }[];

export interface HighlightRequest {
  id: number;
  lines: string[];
  /** The label of a code fence, or a file's path. */
  name: string;
  /** The first line whose colours are wanted. */
  from: number;
}

export interface HighlightAnswer {
  id: number;
  lines: ColoredLine[];
}

const MAX_LINES = 3000;

const waiting = new Map<number, (lines: ColoredLine[]) => void>();
let worker: Worker | undefined;
let lastId = 0;

function startWorker(): Worker {
  const started = new Worker(new URL('./highlight.worker.ts', import.meta.url), { type: 'module' });
  started.addEventListener('message', ({ data }: MessageEvent<HighlightAnswer>) => {
    waiting.get(data.id)?.(data.lines);
    waiting.delete(data.id);
  });
  return started;
}

function highlight(request: Omit<HighlightRequest, 'id'>): Promise<ColoredLine[]> {
  return new Promise((resolve) => {
    worker ??= startWorker();
    waiting.set(++lastId, resolve);
    worker.postMessage({ ...request, id: lastId } satisfies HighlightRequest);
  });
}

interface Colored {
  name?: string;
  lines: string[];
  colors: ColoredLine[];
}

const NOTHING: Colored = { lines: [], colors: [] };

async function recolor(last: Colored, all: string[], name: string): Promise<Colored> {
  const lines = all.slice(0, MAX_LINES);
  const from = last.name === name ? lines.findIndex((line, index) => line !== last.lines[index]) : 0;
  if (from < 0) return last;
  return { name, lines, colors: [...last.colors.slice(0, from), ...(await highlight({ lines, name, from }))] };
}

/**
 * Colours for `lines`, worked out off the main thread. They trail the text while it grows, and those of the lines
 * before the first change keep their identity.
 */
export function useColors(lines: string[], name: string | undefined): ColoredLine[] {
  const [colors, setColors] = useState(NOTHING.colors);
  const lastJob = useRef<Promise<Colored>>(undefined);
  useEffect(() => {
    if (!name || lines.length === 0) return;
    let wanted = true;
    lastJob.current = Promise.resolve(lastJob.current ?? NOTHING).then(async (last) => {
      if (!wanted) return last;
      const next = await recolor(last, lines, name);
      startTransition(() => setColors(next.colors));
      return next;
    });
    return () => {
      wanted = false;
    };
  }, [lines, name]);
  return colors;
}
