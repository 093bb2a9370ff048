import { useEffect, useRef, useState } from 'react';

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
/** Colours come in passes, so that drawing them never takes a whole frame, and most frames have none to draw. */
const PASS_LINES = 100;
const PASS_REST_MS = 50;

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

/** Gives nothing when no line is left to colour. */
async function nextPass(last: Colored, all: string[], name: string): Promise<Colored | undefined> {
  const from = last.name === name ? all.findIndex((line, index) => line !== last.lines[index]) : 0;
  if (from < 0 || from >= MAX_LINES) return undefined;
  const lines = all.slice(0, from + PASS_LINES);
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
      while (wanted) {
        const next = await nextPass(last, lines, name);
        if (!next) break;
        setColors(next.colors);
        last = next;
        await new Promise((rested) => setTimeout(rested, PASS_REST_MS));
      }
      return last;
    });
    return () => {
      wanted = false;
    };
  }, [lines, name]);
  return colors;
}
