import type { Entry, Reply } from './script.ts';

type Content = string | { type: string; text?: string; encrypted_content?: string }[] | null;

/** A message, or in the Responses API any item of the input. */
export interface ModelMessage {
  type?: string;
  role?: string;
  content?: Content;
}

export interface ModelRequestBody {
  model: string;
  stream?: boolean;
  tools?: unknown[];
  messages?: ModelMessage[];
  input?: ModelMessage[];
  [field: string]: unknown;
}

interface Take {
  /** Unique, since agents use the model's ids as their own. */
  id: string;
  model: string;
  reply: Reply;
  /** The reply's text in paced pieces. It ends once the reply's gate is open. */
  text: AsyncIterable<string>;
}

/** One provider's API. */
export interface Dialect {
  offersTools(body: ModelRequestBody): boolean;
  entries(body: ModelRequestBody): Entry[];
  /** The data of each server-sent event. One that has a `type` is sent under that name. */
  stream(take: Take): AsyncIterable<{ type?: string; [field: string]: unknown } | string>;
  /** The answer to a request that does not stream. */
  whole(id: string, model: string, text: string): unknown;
}

export const INPUT_TOKENS = 100;
export const OUTPUT_TOKENS = 10;

export const hasText = ({ say, words }: Reply): boolean => !!(say || words);

/** The last text of a message that `isPrompt`, as a list of at most one entry. */
export function promptIn({ content }: ModelMessage, isPrompt: (text: string) => boolean): Entry[] {
  const texts =
    typeof content === 'string'
      ? [content]
      : (content ?? []).flatMap((part) => part.text ?? part.encrypted_content ?? []);
  const text = texts.findLast(isPrompt);
  return text === undefined ? [] : [{ from: 'user', text }];
}
