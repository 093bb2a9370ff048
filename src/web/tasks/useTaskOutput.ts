import { useEffect, useState } from 'react';
import { messageOf } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { api } from '../connection/api.ts';

const POLL_MS = 500;

export function useTaskOutput(sessionId: string, taskId: string, live: boolean) {
  const [output, setOutput] = useState<{ text?: string; error?: string }>({});
  useEffect(() => {
    const reading = new AbortController();
    let timer: ReturnType<typeof setTimeout>;
    let after: number | undefined;
    let text = '';
    async function read() {
      try {
        const fresh = await api.getTaskOutput({ sessionId, taskId, after }, { signal: reading.signal });
        text = (text + fresh.text).slice(-LIMITS.taskOutputBytes);
        after = fresh.end;
        setOutput((last) => (last.text === text && !last.error ? last : { text }));
      } catch (error) {
        if (!reading.signal.aborted) setOutput({ text, error: messageOf(error) });
      }
      if (live && !reading.signal.aborted) readSoon();
    }
    function readSoon() {
      timer = setTimeout(() => (document.hidden ? readSoon() : read()), POLL_MS);
    }
    void read();
    return () => {
      reading.abort();
      clearTimeout(timer);
    };
  }, [sessionId, taskId, live]);
  return output;
}
