import { type Dialect, hasText, INPUT_TOKENS, OUTPUT_TOKENS, promptIn } from './dialect.ts';
import { isDirection } from './script.ts';

const AGENT_NOTE = /^\s*(<system-reminder>|\[Request interrupted)/;

const message = (id: string, model: string) => ({
  id: `msg_${id}`,
  type: 'message',
  role: 'assistant',
  model,
  usage: { input_tokens: INPUT_TOKENS, output_tokens: 1 },
});

/** The Anthropic Messages API, which Claude Code speaks. */
export const messagesApi: Dialect = {
  offersTools: ({ tools }) => !!tools?.length,

  entries: ({ messages = [] }) =>
    messages.flatMap((entry) =>
      entry.role === 'assistant'
        ? [{ from: 'model' }]
        : promptIn(entry, (text) => isDirection(text) || (entry.role === 'user' && !AGENT_NOTE.test(text))),
    ),

  async *stream({ id, model, reply, text }) {
    let index = -1;
    const start = (block: object) => ({ type: 'content_block_start', index: ++index, content_block: block });
    const add = (delta: object) => ({ type: 'content_block_delta', index, delta });
    const stop = () => ({ type: 'content_block_stop', index });

    yield { type: 'message_start', message: { ...message(id, model), content: [], stop_reason: null } };
    if (reply.think) {
      yield start({ type: 'thinking', thinking: '', signature: '' });
      yield add({ type: 'thinking_delta', thinking: reply.think });
      yield add({ type: 'signature_delta', signature: 'scripted' });
      yield stop();
    }
    if (hasText(reply)) yield start({ type: 'text', text: '' });
    for await (const piece of text) yield add({ type: 'text_delta', text: piece });
    if (hasText(reply)) yield stop();
    if (reply.tool) {
      yield start({ type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: {} });
      yield add({ type: 'input_json_delta', partial_json: JSON.stringify(reply.input ?? {}) });
      yield stop();
    }
    const delta = { stop_reason: reply.tool ? 'tool_use' : 'end_turn' };
    yield { type: 'message_delta', delta, usage: { output_tokens: OUTPUT_TOKENS } };
    yield { type: 'message_stop' };
  },

  whole: (id, model, text) => ({ ...message(id, model), content: [{ type: 'text', text }], stop_reason: 'end_turn' }),
};
