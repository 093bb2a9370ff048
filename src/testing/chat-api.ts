import { type Dialect, INPUT_TOKENS, OUTPUT_TOKENS, promptIn } from './dialect.ts';

const usage = {
  prompt_tokens: INPUT_TOKENS,
  completion_tokens: OUTPUT_TOKENS,
  total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
};

/** The OpenAI Chat Completions API, which OpenCode speaks. */
export const chatApi: Dialect = {
  offersTools: ({ tools }) => !!tools?.length,

  entries: ({ messages = [] }) =>
    messages.flatMap((entry) =>
      entry.role === 'assistant'
        ? [{ from: 'model' }]
        : promptIn(entry, (text) => entry.role === 'user' && !text.trimStart().startsWith('<system-reminder>')),
    ),

  async *stream({ id, model, reply, text }) {
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      id: `chatcmpl_${id}`,
      object: 'chat.completion.chunk',
      model,
      choices: [{ index: 0, delta, finish_reason }],
    });

    yield chunk({ role: 'assistant' });
    if (reply.think) yield chunk({ reasoning_content: reply.think });
    for await (const content of text) yield chunk({ content });
    if (reply.tool) {
      const call = { name: reply.tool, arguments: JSON.stringify(reply.input ?? {}) };
      yield chunk({ tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: call }] });
    }
    yield { ...chunk({}, reply.tool ? 'tool_calls' : 'stop'), usage };
    yield '[DONE]';
  },

  whole: (id, model, content) => ({
    id: `chatcmpl_${id}`,
    object: 'chat.completion',
    model,
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
    usage,
  }),
};
