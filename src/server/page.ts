import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { HttpBindings } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import type { Hono } from 'hono';

/** Nothing in a reply can fetch or run anything, even if it were to reach the page as markup. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'connect', 'worker', 'manifest'].map((kind) => `${kind}-src 'self'`),
  "img-src 'self' blob: data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export function servePage(app: Hono<{ Bindings: HttpBindings }>): void {
  const root = join(dirname(createRequire(import.meta.url).resolve('#keeper')), 'web');
  if (!existsSync(root)) return;
  app.get('*', (context, next) => {
    // Built files have their content's hash in their name.
    const isImmutable = context.req.path.startsWith('/assets/');
    context.header('cache-control', isImmutable ? 'public, max-age=31536000, immutable' : 'no-cache');
    context.header('content-security-policy', CONTENT_SECURITY_POLICY);
    context.header('referrer-policy', 'no-referrer');
    context.header('x-content-type-options', 'nosniff');
    return next();
  });
  app.get('*', serveStatic({ root, precompressed: true }));
  app.get('/assets/*', (context) => context.text('Not found', 404, { 'cache-control': 'no-store' }));
  app.get('*', serveStatic({ root, path: 'index.html' }));
}
