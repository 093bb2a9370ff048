import type * as z from 'zod';
import type { SessionEvent } from './events.ts';
import type { operations, runtimeOperations } from './operations.ts';
import type { Update } from './updates.ts';

type Operations = typeof operations;

export type OperationName = keyof Operations;
export type RuntimeOperationName = keyof typeof runtimeOperations;
export type Input<Name extends OperationName> = z.input<Operations[Name]['input']>;
export type Output<Name extends OperationName> = z.output<Operations[Name]['output']>;

export interface Abortable {
  signal?: AbortSignal;
}

export type Calls<Names extends OperationName> = {
  [Name in Names]: (input: Input<Name>, options?: Abortable) => Promise<Output<Name>>;
};

/** Both streams end, with no error, when their signal aborts. */
export interface Streams {
  /** One session's events after the id `after`, then live ones, in batches. It ends if the session is deleted. */
  events(input: { sessionId: string; after?: number }, options?: Abortable): AsyncIterable<SessionEvent[]>;
  /** A snapshot, then what happens in every session. A reader that falls behind gets a new snapshot. */
  updates(options?: Abortable): AsyncIterable<Update>;
}

/** The one vocabulary: a runtime implements it, and a client carries it over HTTP. */
export type Api = Calls<RuntimeOperationName> & Streams;
export type ServerApi = Calls<OperationName> & Streams;
