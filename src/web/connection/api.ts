import { createClient } from '../../client/client.ts';
import type { Reconnection } from '../../client/streams.ts';
import { fetchTransport, type Transport } from '../../client/transport.ts';
import { token } from './token.ts';

const send = fetchTransport(location.origin);

/** The token is read for each request, since a person can sign in after the page has loaded. */
const transport: Transport = (request) =>
  send({ ...request, headers: { ...request.headers, authorization: `Bearer ${token.get()}` } });

export const createApi = (reconnection?: Reconnection) => createClient({ ...reconnection, token: '', transport }).api;

export const api = createApi();
