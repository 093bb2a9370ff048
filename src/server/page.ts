import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import sirv from 'sirv';

/** Nothing in a reply can fetch or run anything, even if it were to reach the page as markup. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'connect', 'worker', 'manifest'].map((kind) => `${kind}-src 'self'`),
  "img-src 'self' blob: data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const serveFile = sirv(join(dirname(createRequire(import.meta.url).resolve('#keeper')), 'web'), {
  // Looks on disk for each request, so that a new build is served at once.
  dev: true,
  single: true,
  ignores: '^/assets/',
  brotli: true,
  gzip: true,
  setHeaders(response, path) {
    // Built files have their content's hash in their name.
    response.setHeader(
      'cache-control',
      path.startsWith('/assets/') ? 'public, max-age=31536000, immutable' : 'no-cache',
    );
    response.setHeader('content-security-policy', CONTENT_SECURITY_POLICY);
    response.setHeader('referrer-policy', 'no-referrer');
    response.setHeader('x-content-type-options', 'nosniff');
  },
});

export function servePage(incoming: IncomingMessage, response: ServerResponse): void {
  // The files are small, and sirv throws on a range that runs backwards.
  incoming.headers.range = undefined;
  serveFile(incoming, response);
}
