// Two servers speak the ordinary HTTP API, as HTTP/2 over the standard streams of one ssh process.
// That needs no port and no socket on either side, and carries every call and stream at once.
import type { Http2Session } from 'node:http2';

/** The bridge writes this when it is ready. What a login script printed before it is skipped. */
export const GREETING = '\nHOLDFAST BRIDGE\n';

/** The default of 64 KiB would cap a distant link at a few hundred KiB a second. */
const WINDOW_BYTES = 4 * 1024 * 1024;

/** `maxSessionMemory` is in megabytes, and must hold several of the largest requests. */
export const HTTP2_OPTIONS = {
  maxSessionMemory: 512,
  settings: { initialWindowSize: WINDOW_BYTES, enablePush: false },
};

export const widenWindow = (session: Http2Session): void => session.setLocalWindowSize(4 * WINDOW_BYTES);
