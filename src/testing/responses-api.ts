import { type Dialect, hasText, INPUT_TOKENS, type ModelMessage, OUTPUT_TOKENS, promptIn } from './dialect.ts';
import { isDirection, type Reply } from './script.ts';

const AGENT_NOTE = /^\s*(<(environment_context|turn_aborted|subagent_notification|\/?image)\b|# AGENTS\.md)/;
const MODEL_ITEMS = ['reasoning', 'function_call', 'custom_tool_call', 'web_search_call'];

const usage = { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS, total_tokens: INPUT_TOKENS + OUTPUT_TOKENS };

const isFromModel = (item?: ModelMessage) => item?.role === 'assistant' || MODEL_ITEMS.includes(item?.type ?? '');

const message = (id: string, text: string) => ({
  type: 'message',
  id: `msg_${id}`,
  role: 'assistant',
  content: [{ type: 'output_text', text }],
});

function toolCall(id: string, { tool, namespace, input = {} }: Reply) {
  // The provider runs this one itself, so no request follows it.
  if (tool === 'web_search') return { type: 'web_search_call', id: `ws_${id}`, status: 'completed', action: input };
  const call = { call_id: `call_${id}`, name: tool, namespace };
  return typeof input === 'string'
    ? { ...call, type: 'custom_tool_call', input }
    : { ...call, type: 'function_call', arguments: JSON.stringify(input) };
}

/** The OpenAI Responses API, which Codex speaks. */
export const responsesApi: Dialect = {
  offersTools: ({ tools, input = [] }) => !!tools?.length || input.some(({ type }) => type === 'additional_tools'),

  entries: ({ input = [] }) =>
    input.flatMap((item, index) => {
      // One reply is a run of items.
      if (isFromModel(item)) return isFromModel(input[index - 1]) ? [] : [{ from: 'model' }];
      return promptIn(item, (text) =>
        item.role === 'user' ? !AGENT_NOTE.test(text) : !item.role && isDirection(text),
      );
    }),

  async *stream({ id, reply, text }) {
    const added = (item: object) => ({ type: 'response.output_item.added', item });
    const done = (item: object) => ({ type: 'response.output_item.done', item });

    yield { type: 'response.created', response: { id: `resp_${id}` } };
    if (reply.think) {
      const reasoning = { type: 'reasoning', id: `rs_${id}`, summary: [] };
      const part = { item_id: reasoning.id, summary_index: 0 };
      yield added(reasoning);
      yield { type: 'response.reasoning_summary_part.added', ...part };
      yield { type: 'response.reasoning_summary_text.delta', ...part, delta: reply.think };
      yield done({ ...reasoning, summary: [{ type: 'summary_text', text: reply.think }] });
    }
    let said = '';
    if (hasText(reply)) yield added(message(id, said));
    for await (const delta of text) {
      said += delta;
      yield { type: 'response.output_text.delta', item_id: `msg_${id}`, delta };
    }
    if (hasText(reply)) yield done(message(id, said));
    if (reply.tool) yield done(toolCall(id, reply));
    yield { type: 'response.completed', response: { id: `resp_${id}`, usage } };
  },

  whole: (id, model, text) => ({ id: `resp_${id}`, model, status: 'completed', output: [message(id, text)], usage }),
};
