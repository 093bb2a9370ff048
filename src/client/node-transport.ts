import http from 'node:http';
import type { Duplex } from 'node:stream';
import type { Transport } from './transport.ts';

/** Requests over node:http, which starts far sooner than fetch. Each gets a connection of its own from `connect`. */
export const nodeTransport =
  (connect: () => Duplex): Transport =>
  ({ body, ...request }) =>
    new Promise((resolve, reject) => {
      http
        .request({ ...request, createConnection: connect }, (response) =>
          resolve({ status: response.statusCode ?? 0, chunks: response.setEncoding('utf8') }),
        )
        .on('error', reject)
        .end(body);
    });
