export { type AcpAgent, acp } from '../agents/acp/index.ts';
export type { Adapter, Driver, History, Launch, LaunchContext, Link, PastEvent, Prompt } from '../agents/adapter.ts';
export { claude } from '../agents/claude/adapter.ts';
export type { NewEvent } from '../protocol/events.ts';
export * from '../protocol/index.ts';
export { createRuntime, type Runtime, type RuntimeOptions } from './runtime.ts';
