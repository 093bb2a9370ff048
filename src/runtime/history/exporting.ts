import type { Input, Output } from '../../protocol/api.ts';
import type { SessionEvent } from '../../protocol/events.ts';
import { HIDDEN } from '../../protocol/settings-patch.ts';
import { transcriptOf } from '../../protocol/transcript.ts';
import { speakerOf } from '../../store/passages.ts';
import { environmentOf, isCredential } from '../agent/environment.ts';
import type { LiveSession } from '../session/live-session.ts';
import { markdownOf } from './markdown.ts';
import { wholeLog } from './whole-log.ts';

/** A shorter value would hide ordinary text. */
const SHORTEST_SECRET = 8;
const FILE_NAME_CHARACTERS = 50;

/** Each string in a value, with the key that it is under. */
function leavesOf(value: unknown, key = ''): [string, string][] {
  if (typeof value === 'string') return [[key, value]];
  return Object.entries(value ?? {}).flatMap(([name, child]) => leavesOf(child, name));
}

/** Events never hold a secret setting, but the agent or a command may have printed one. */
function secretHider(session: LiveSession): (text: string) => string {
  const { env, mcpServers } = session.settings;
  const isPlainWord = (leaf: [string, string]) => /^[a-z]{1,15}$/i.test(leaf[1]) && !isCredential(leaf);
  const secrets = [
    ...Object.entries(environmentOf(session)).filter(isCredential),
    ...leavesOf([env, mcpServers]).filter((leaf) => !isPlainWord(leaf)),
  ]
    .flatMap(([, value]) => [value, value.replace(/^(Bearer|Basic) /i, '')])
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((one, other) => other.length - one.length);
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
}

/** Joins each speaker's words across the events that interleave with them, so that no secret is left in two halves. */
function joinSpeech(events: SessionEvent[]): SessionEvent[] {
  const speaking = new Map<string, { type: string; text: string }>();
  return events.filter((event) => {
    const speaker = speakerOf(event);
    if (['tool.started', 'message.taken', 'turn.ended'].includes(event.type)) speaking.delete(speaker);
    if (event.type !== 'text.delta' && event.type !== 'thinking.delta' && event.type !== 'subagent.text') return true;
    const run = speaking.get(speaker);
    if (run?.type === event.type) run.text += event.text;
    else speaking.set(speaker, event);
    return run?.type !== event.type;
  });
}

export async function exportSession(
  session: LiveSession,
  { format = 'markdown' }: Input<'exportSession'>,
): Promise<Output<'exportSession'>> {
  const hide = secretHider(session);
  // A command line is a usual place for a key.
  const clean = (key: string, value: unknown) =>
    key === 'extraArgs' ? undefined : typeof value === 'string' ? hide(value) : value;
  const snapshot = session.snapshot();
  const events = joinSpeech(await wholeLog(session));
  const words = hide(snapshot.title)
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['session'];
  const name = [...words.join('-')].slice(0, FILE_NAME_CHARACTERS).join('');
  if (format === 'json')
    return { fileName: `${name}.json`, text: `${JSON.stringify({ session: snapshot, events }, clean, 2)}\n` };
  // Hidden first, since Markdown's escapes would disguise a secret.
  const cleaned = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value, clean));
  return { fileName: `${name}.md`, text: markdownOf(cleaned(snapshot), transcriptOf(events).map(cleaned)) };
}
