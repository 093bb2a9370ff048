export interface HttpRequest {
  method: string;
  /** With its query. */
  path: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

export interface HttpResponse {
  status: number;
  chunks: AsyncIterable<string>;
}

/** How requests reach a server. It rejects, or its chunks throw, when the connection fails. */
export type Transport = (request: HttpRequest) => Promise<HttpResponse>;

export const fetchTransport =
  (url: string): Transport =>
  async ({ path, ...init }) => {
    // With `redirect: 'error'`, Node 20 no longer aborts a response once garbage has been collected.
    const response = await fetch(new URL(path, url), { ...init, redirect: 'manual' });
    return { status: response.status, chunks: textOf(response) };
  };

/** Safari cannot iterate a stream, so this reads it by hand. */
async function* textOf({ body }: Response): AsyncGenerator<string> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  if (!reader) return;
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}
