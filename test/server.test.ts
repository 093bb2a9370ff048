import { statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as z from 'zod';
import { LIMITS } from '../src/protocol/limits.ts';
import { ROUTES, STREAMS } from '../src/protocol/routes.ts';
import { logOf, script, shell, startServerRig } from './rig.ts';

const PHONE = 'https://holdfast.example';
const routes = [...Object.values(ROUTES), ...Object.values(STREAMS).map((path) => ({ method: 'GET', path }))];

let rig;
let end;
beforeAll(async () => {
  rig = await startServerRig({ flags: ['--allow-origin', PHONE] }, (cleanUp) => (end = cleanUp));
});
afterAll(() => end());

/** Unlike fetch, this sends the path and every header as given. */
const call = (method, path, { body, headers, ...more } = {}) =>
  new Promise((resolve, reject) => {
    const options = { host: '127.0.0.1', port: new URL(rig.url).port, method, path, agent: false, ...more };
    request({ ...options, headers: { authorization: `Bearer ${rig.token}`, ...headers } }, async (response) => {
      const raw = await text(response);
      const isJson = response.headers['content-type']?.includes('json');
      resolve({ status: response.statusCode, headers: response.headers, raw, body: isJson && JSON.parse(raw) });
    })
      .on('error', reject)
      .end(body);
  });

const statusOf = async (headers) => (await call('GET', '/api/sessions', { headers })).status;

test('every route needs the token, in its header alone', async () => {
  for (const { method, path } of [...routes, { method: 'GET', path: '/openapi.json' }]) {
    const headers = { authorization: '', cookie: `token=${rig.token}` };
    expect((await call(method, `/api${path}?token=${rig.token}`, { headers })).status, path).toBe(401);
  }
  for (const authorization of ['Bearer', `Bearer ${rig.token}x`, `Basic ${rig.token}`, rig.token]) {
    expect(await statusOf({ authorization })).toBe(401);
  }
  for (const path of ['/%61pi/sessions', '/x/../api/sessions', '//api/sessions', '/API/sessions']) {
    expect((await call('GET', path, { headers: { authorization: '' } })).body.sessions, path).toBeUndefined();
  }
});

test('only its own page and the allowed origin may call, by a known host name', async () => {
  for (const origin of ['https://other.example', 'http://127.0.0.1:1', 'null', `${PHONE}.other.example`]) {
    expect(await statusOf({ origin }), origin).toBe(403);
  }
  for (const host of ['other.example', '127.0.0.1.other.example']) expect(await statusOf({ host }), host).toBe(403);
  expect(await statusOf({ origin: rig.url })).toBe(200);
  expect(await statusOf({ origin: PHONE, host: new URL(PHONE).host })).toBe(200);
  expect((await call('GET', '/', { headers: { host: 'other.example' } })).status).toBe(403);
});

test('a sign-in code works once', async () => {
  const signIn = (code) => call('POST', '/sign-in', { body: JSON.stringify({ code }), headers: { authorization: '' } });
  const { code } = await rig.api.createSignInCode({});
  const first = await signIn(code);
  expect([first.body, first.headers['set-cookie']]).toEqual([{ token: rig.token }, undefined]);
  for (const wrong of [code, '', undefined, { toString: 1 }]) expect((await signIn(wrong)).status).toBe(401);
});

test('its folder is private, and its environment is served only on the socket there, with the token', async () => {
  const modeOf = (name) => statSync(join(rig.dataDir, name)).mode & 0o777;
  expect([modeOf('.'), modeOf('token')]).toEqual([0o700, 0o600]);
  const socketPath = join(rig.dataDir, 'holdfast.sock');
  expect((await call('GET', '/api/environment')).status).toBe(404);
  expect((await call('GET', '/api/environment', { socketPath, headers: { authorization: '' } })).status).toBe(401);
  expect(JSON.parse((await call('GET', '/api/environment', { socketPath })).raw).HOME).toBe(rig.home);
});

test('serves the page at its own paths, under its policy, and a missing file as missing', async () => {
  const page = await call('GET', '/sessions/any', { headers: { authorization: '', range: 'bytes=9-1' } });
  expect(page).toMatchObject({ status: 200, headers: { 'cache-control': 'no-cache' } });
  expect(page.headers['content-security-policy']).toContain("default-src 'none'");
  const code = await call('GET', /src="([^"]+)"/.exec(page.raw)[1], { headers: { 'accept-encoding': 'br' } });
  expect(code.headers).toMatchObject({
    'content-encoding': 'br',
    'cache-control': expect.stringContaining('immutable'),
  });
  expect((await call('GET', '/assets/gone.js')).status).toBe(404);
});

test("serves no file from outside the page's folder", async () => {
  for (const path of ['/../holdfast.cjs', '/assets/..%2f..%2fholdfast.cjs', '/%2e%2e/holdfast.cjs', '/%00', '/%']) {
    const { status, raw } = await call('GET', path);
    expect([status < 500, raw.includes('#!/usr/bin/env')], path).toEqual([true, false]);
  }
});

test('bad input is refused with its cause, and changes nothing', async () => {
  const session = await rig.open();
  const { settings } = await session.state();
  const base = `/api/sessions/${session.id}`;
  const deep = `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`;
  const cases = [
    ['POST', `${base}/messages`, '{"text":', 400, 'not JSON'],
    ['POST', `${base}/messages`, '[]', 400, 'JSON object'],
    ['POST', `${base}/messages`, '{"text":5}', 400, 'text: '],
    ['POST', `${base}/messages`, '{"text":" \\n"}', 400, 'text: '],
    ['POST', `${base}/messages`, '{"text":"a","id":"1"}', 400, 'id: '],
    ['POST', `${base}/messages`, '{"text":"a","delivery":"now"}', 400, 'steer'],
    ['POST', `${base}/messages`, JSON.stringify({ text: 'a'.repeat(LIMITS.messageBytes + 1) }), 413, '16 MiB'],
    ['PATCH', `${base}/settings`, '{"modle":"haiku"}', 400, 'modle'],
    ['PATCH', `${base}/settings`, '{"env":{"A":"\\u0000"}}', 400, 'env.A'],
    ['PATCH', `${base}/settings`, '{"cwd":"relative"}', 400, 'absolute'],
    ['PATCH', `${base}/settings`, `{"mcpServers":{"a":${deep}}}`, 400, 'mcpServers'],
    ['PATCH', `${base}/settings?ifWorkRuns=maybe`, '{}', 400, 'defer'],
    ['GET', `${base}/log?before=soon`, undefined, 400, 'before: '],
    ['GET', `${base}/events?after=soon`, undefined, 400, 'Last-Event-ID'],
    ['GET', '/api/sessions/..%2f..%2ftoken/events', undefined, 404, 'session'],
    ['GET', `${base}/tasks/..%2f..%2ftoken/output`, undefined, 404, 'task'],
    ['GET', '/api/sessions/%E0%A4', undefined, 400, 'sessionId: '],
    ['PUT', base, '{}', 404, 'no route'],
  ];
  for (const [method, path, body, status, cause] of cases) {
    const error = {
      message: expect.stringContaining(cause),
      ...(path.endsWith('/messages') && { delivery: 'not_sent' }),
    };
    expect(await call(method, path, { body }), `${path} ${cause}`).toMatchObject({ status, body: { error } });
  }
  const headers = { 'content-length': LIMITS.requestBodyBytes + 1 };
  expect((await call('POST', `${base}/messages`, { headers })).status).toBe(413);
  expect(await session.state()).toMatchObject({ settings, messages: [], title: '' });
  expect((await call('PATCH', base, { body: '\ufeff{"title":"Saved with a BOM"}' })).status).toBe(200);
});

test('the OpenAPI document has every route, and real answers fit it', async () => {
  const { body: document, raw } = await call('GET', '/api/openapi.json');
  const operationAt = (method, path) => document.paths[`/api${path.replace(/:(\w+)/g, '{$1}')}`][method.toLowerCase()];
  for (const { method, path } of routes) {
    const inPath = (operationAt(method, path).parameters ?? []).filter((parameter) => parameter.in === 'path');
    expect(inPath.map(({ name }) => `:${name}`)).toEqual(path.match(/:\w+/g) ?? []);
  }
  for (const [, name] of raw.matchAll(/"#\/components\/schemas\/([^"]+)"/g)) {
    expect(document.components.schemas[name], name).toBeDefined();
  }

  const checker = (schema) =>
    z.fromJSONSchema(
      JSON.parse(
        JSON.stringify({ ...schema, $defs: document.components.schemas }).replaceAll('components/schemas', '$defs'),
      ),
    );
  const jsonOf = ({ content }) => checker(Object.values(content)[0].schema);
  const session = await rig.open();
  await session.ask(script(shell('true'), { say: 'Hello' }));
  await session.idle();
  jsonOf(operationAt('GET', '/sessions').responses[200]).parse(await rig.api.listSessions({}));
  jsonOf(document.components.responses.Error).parse((await call('GET', '/api/nothing')).body);
  const event = jsonOf(operationAt('GET', STREAMS.events).responses[200]);
  for (const logged of await logOf(session)) event.parse(logged);
  const settings = jsonOf(operationAt('PATCH', ROUTES.changeSettings.path).requestBody);
  expect([{ model: null }, { model: 5 }].map((body) => settings.safeParse(body).success)).toEqual([true, false]);
});
