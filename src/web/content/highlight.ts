import { startTransition, useEffect, useRef, useState } from 'react';

export type ColoredLine = { text: string; color?: string }[];

export interface HighlightRequest {
  id: number;
  lines: string[];
  /** The label of a code fence, or a file's path. */
  name: string;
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

function highlight(lines: string[], name: string): Promise<ColoredLine[]> {
  return new Promise((resolve) => {
    worker ??= startWorker();
    waiting.set(++lastId, resolve);
    worker.postMessage({ id: lastId, lines: lines.slice(0, MAX_LINES), name } satisfies HighlightRequest);
  });
}

const sameColors = (a: ColoredLine, b?: ColoredLine) =>
  a.length === b?.length && a.every(({ text, color }, index) => text === b[index]?.text && color === b[index].color);

/**
 * Colours for `lines`, worked out off the main thread. They trail the text while it grows, and a line whose colours
 * stay the same keeps its identity.
 */
export function useColors(lines: string[], name: string | undefined): ColoredLine[] {
  const [colors, setColors] = useState<ColoredLine[]>([]);
  const lastJob = useRef<Promise<void>>(undefined);
  useEffect(() => {
    if (!name || lines.length === 0) return;
    let wanted = true;
    lastJob.current = Promise.resolve(lastJob.current).then(async () => {
      if (!wanted) return;
      const fresh = await highlight(lines, name);
      startTransition(() =>
        setColors((old) => fresh.map((line, index) => (sameColors(line, old[index]) && old[index]) || line)),
      );
    });
    return () => {
      wanted = false;
    };
  }, [lines, name]);
  return colors;
}
