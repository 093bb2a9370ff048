import { HoldfastError } from '../protocol/errors.ts';

type Params = Record<string, string>;

/** Finds a handler by method and path. A `:name` in a path stands for one segment. */
export class Router<Handler> {
  readonly #routes: { pattern: RegExp; handler: Handler }[] = [];

  add(method: string, path: string, handler: Handler): void {
    const source = path.replaceAll('.', '\\.').replace(/:(\w+)/g, '(?<$1>[^/]+)');
    this.#routes.push({ pattern: new RegExp(`^${method} ${source}$`), handler });
  }

  find(method: string, path: string): { handler: Handler; params: Params } {
    for (const { pattern, handler } of this.#routes) {
      const match = pattern.exec(`${method} ${path}`);
      if (match) return { handler, params: Object.fromEntries(Object.entries(match.groups ?? {}).map(decoded)) };
    }
    throw new HoldfastError('not_found', `There is no route ${method} ${path}.`);
  }
}

function decoded([name, segment]: [string, string]): [string, string] {
  try {
    return [name, decodeURIComponent(segment)];
  } catch {
    throw new HoldfastError('invalid_request', `${name}: must be percent-encoded UTF-8`);
  }
}
