import { createHash, timingSafeEqual } from 'node:crypto';
import { HoldfastError } from '../protocol/errors.ts';
import { newSecret } from './token.ts';

const CODE_LIFETIME_MS = 2 * 60_000;
const LOOPBACK_NAMES = new Set(['127.0.0.1', 'localhost', '[::1]']);

const digest = (text: string) => createHash('sha256').update(text).digest();

/** Decides who may talk to the server. */
export class Access {
  readonly #token: string;
  readonly #tokenDigest: Buffer;
  readonly #origins: URL[];
  /** When each unused sign-in code expires. */
  readonly #codes = new Map<string, number>();

  constructor(token: string, allowedOrigins: URL[]) {
    this.#token = token;
    this.#tokenDigest = digest(token);
    this.#origins = allowedOrigins;
  }

  /**
   * The Host check stops a foreign name that was pointed at this machine. Any port passes, since a forwarded one differs.
   * The Origin check stops any other page, those on other ports of this machine included.
   */
  checkSource(host = '', origin?: string): void {
    const isLoopback = LOOPBACK_NAMES.has(host.toLowerCase().replace(/:\d+$/, ''));
    if (!isLoopback && !this.#origins.some((allowed) => allowed.host === host)) {
      throw new HoldfastError('forbidden', 'This host name is not allowed. Name its origin with --allow-origin.');
    }
    const isOwnPage = isLoopback && origin === `http://${host}`;
    if (origin !== undefined && !isOwnPage && !this.#origins.some((allowed) => allowed.origin === origin)) {
      throw new HoldfastError('forbidden', 'Pages of this origin are not allowed. Name it with --allow-origin.');
    }
  }

  accepts(authorization = ''): boolean {
    const given = /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '';
    return timingSafeEqual(digest(given), this.#tokenDigest);
  }

  checkToken(authorization?: string): void {
    if (this.accepts(authorization)) return;
    throw new HoldfastError('unauthorized', 'Send "Authorization: Bearer TOKEN", with the token from the data folder.');
  }

  /** A browser is opened with a code, not the token, since other users can read its command line. */
  createCode(): string {
    for (const [code, expiry] of this.#codes) if (expiry < Date.now()) this.#codes.delete(code);
    const code = newSecret();
    this.#codes.set(code, Date.now() + CODE_LIFETIME_MS);
    return code;
  }

  redeem(code: string): string {
    const expiry = this.#codes.get(code) ?? 0;
    this.#codes.delete(code);
    if (expiry >= Date.now()) return this.#token;
    throw new HoldfastError(
      'unauthorized',
      'This sign-in link was used already, or has expired. Run `holdfast` for a new one.',
    );
  }
}

export function parseOrigin(text: string): URL {
  if (/^https?:\/\/[^*]+$/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new HoldfastError('invalid_request', `"${text}" is no origin: give one such as https://holdfast.example`);
}
