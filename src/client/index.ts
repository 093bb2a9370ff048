export * from '../protocol/index.ts';
export { type Client, type ClientOptions, createClient } from './client.ts';
