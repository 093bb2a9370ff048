import type { Environment } from '../../agents/adapter.ts';
import { MARKER_VARIABLE } from '../../process/marker.ts';
import type { LiveSession } from '../session/live-session.ts';

const CREDENTIAL_NAME = /KEY|TOKEN|SECRET|PASS|CRED|AUTH(?!_SOCK|OR(ITY|_))|COOKIE|HEADER|PRIVATE|_PAT$|_DSN$/i;
const ADDRESS_WITH_LOGIN = /:\/\/[^/\s]*@/;

export const isCredential = ([name, value]: [string, string]) =>
  CREDENTIAL_NAME.test(name) || ADDRESS_WITH_LOGIN.test(value);

const only = (env: Environment, keep: (variable: [string, string]) => boolean) =>
  Object.fromEntries(Object.entries(env).filter(keep));

/** Drops unset variables, and Holdfast's own: a marker that was inherited, or a token for its API. */
export function cleanEnvironment(env: Record<string, string | undefined>): Environment {
  return only(
    env as Environment,
    ([name, value]) => value !== undefined && name !== MARKER_VARIABLE && name !== 'HOLDFAST_TOKEN',
  );
}

/** Gives the session's next process its caller's environment. Credentials stay in memory. */
export function adoptEnvironment(session: LiveSession, given: Environment | undefined): void {
  if (!given) return;
  const env = cleanEnvironment(given);
  session.journal.step(() =>
    session.journal.records.set(
      'environment',
      only(env, (variable) => !isCredential(variable)),
    ),
  );
  session.callerEnvironment = env;
}

/** After a restart the caller's credentials are forgotten, and the runtime's own stand in until it calls again. */
export function environmentOf({ callerEnvironment, journal, context }: LiveSession): Environment {
  const stored = journal.records.get('environment');
  return callerEnvironment ?? (stored ? { ...only(context.env, isCredential), ...stored } : context.env);
}
