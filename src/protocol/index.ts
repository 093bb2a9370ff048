// The part of the protocol that the library and the client both export.
export type { AgentInfo, Capabilities, Offer } from './agents.ts';
export type { Api, Input, Output } from './api.ts';
export { type Delivery, type ErrorCode, HoldfastError } from './errors.ts';
export type { EventOf, SessionEvent } from './events.ts';
export type { AgentRequest, Answer } from './requests.ts';
export type { Session, SessionStatus } from './session.ts';
export type { SendOptions, SentMessage, SessionHandle } from './session-handle.ts';
export type { Settings, SettingsPatch } from './settings.ts';
export type { EndedTask, Task } from './tasks.ts';
export type { ToolCall, ToolResult } from './tools.ts';
export type { Turn } from './turns.ts';
export type { Update } from './updates.ts';
