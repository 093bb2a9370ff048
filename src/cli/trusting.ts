import { HoldfastError } from '../protocol/errors.ts';
import { refuseAgent } from './guard.ts';
import { tell } from './output.ts';
import { canAsk, confirm } from './terminal.ts';

export const TRUST_HELP = 'trust the folder from now on: its own hooks and MCP servers will run';

/** Runs `attempt`. If its folder is not trusted, a terminal asks, and it runs again. */
export async function withTrust<Result>(
  trusted: boolean | undefined,
  attempt: (trust: boolean) => Promise<Result>,
): Promise<Result> {
  if (trusted) refuseAgent('trust a folder');
  try {
    return await attempt(!!trusted);
  } catch (error) {
    if (!(error instanceof HoldfastError) || error.code !== 'folder_not_trusted') throw error;
    if (!canAsk()) throw new HoldfastError(error.code, `${error.message} Add --trust to do that.`);
    tell(error.message, 'yellow');
    if (await confirm('Trust this folder?')) return attempt(true);
    throw new HoldfastError(error.code, 'The folder was not trusted, so nothing was started.');
  }
}
