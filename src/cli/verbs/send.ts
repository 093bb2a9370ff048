import type { Command } from 'commander';
import { MARKER_VARIABLE, parseMarker } from '../../process/marker.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { suggest } from '../data-dir.ts';
import { followReply } from '../follow/reply.ts';
import { callerEnvironment, refuseLoosening } from '../guard.ts';
import { findTarget, sessionVerb, shortId, type Target } from '../naming.ts';
import { report } from '../output.ts';
import { PROMPT_HELP, readPrompt } from '../prompt.ts';
import { addSettingsFlags, settingsFrom } from '../settings-flags.ts';

interface Options {
  steer?: boolean;
  detach?: boolean;
  wait?: boolean;
}

export function register(program: Command): void {
  const verb = sessionVerb(program, 'send', 'send a message, and stream the reply')
    .argument('[message...]', 'what to say; piped input is added to it')
    .option('--steer', 'put it into the running turn, in place of queueing it behind that')
    .option('-d, --detach', 'return once the message is stored')
    .option('--wait', 'go on until all background work is done')
    .showHelpAfterError(PROMPT_HELP);
  addSettingsFlags(verb).action(async (name: string, words: string[], options: Options, command: Command) => {
    const text = await readPrompt(words);
    const target = await findTarget(command, name);
    const { api, session, sessionId } = target;
    const settings = settingsFrom(command, session);
    await refuseLoosening(settings, () => api.getOffer({ sessionId }));
    const delivery = options.steer ? 'steer' : 'queue';
    const sent = await api
      .sendMessage({ sessionId, text, settings, delivery, environment: callerEnvironment() })
      .catch((error) => pointToSet(target, error));
    // An agent that waited for its own reply would wait for ever.
    const isOwnSession = parseMarker(process.env[MARKER_VARIABLE])?.sessionId === sessionId;
    if (options.detach || isOwnSession) report(command, sent, 'Sent.');
    else await followReply(target, sent.id, options.wait ? 'idle' : 'reply');
  });
}

/** These refusals offer choices that only `set` takes. */
function pointToSet({ command, session }: Target, cause: unknown): never {
  const error = HoldfastError.from(cause);
  if (error.code !== 'restart_would_stop_background_work' && error.code !== 'folder_not_trusted') throw error;
  const advice = `Nothing was sent. Make the change with \`${suggest(command, 'set', shortId(session))}\` first.`;
  throw new HoldfastError(error.code, `${error.message}\n${advice}`, error.toJSON());
}
