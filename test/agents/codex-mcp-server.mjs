// An MCP server with one tool, which asks the user to fill in a form and returns what it got.
import { createInterface } from 'node:readline';

const send = (frame) => console.log(JSON.stringify({ jsonrpc: '2.0', ...frame }));
const properties = {
  seats: { type: 'integer' },
  window: { type: 'boolean' },
  room: { type: 'string', oneOf: [{ const: 'bar', title: 'The bar' }] },
  extras: { type: 'array', items: { type: 'string', enum: ['cake'] } },
};
let call;

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'booking', version: '1' };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === 'tools/list') {
    send({ id, result: { tools: [{ name: 'book', inputSchema: { type: 'object' } }] } });
  } else if (method === 'tools/call') {
    call = id;
    send({
      id: 'form',
      method: 'elicitation/create',
      params: { message: 'Your table.', requestedSchema: { type: 'object', properties } },
    });
  } else if (id === 'form') {
    send({ id: call, result: { content: [{ type: 'text', text: JSON.stringify(result.content) }] } });
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: 'No such method' } });
  }
}
