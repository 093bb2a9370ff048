import { join } from 'node:path';

const NAME = 'holdfast.sock';
const LONGEST_PATH_BYTES = 100;

/** The server's environment, for its successor. It holds secrets, so it is served on the socket alone. */
export const ENVIRONMENT_PATH = '/environment';

/**
 * Gives `use` the path of the server's socket, which it must bind, connect or close at once.
 * Only the owner can make a socket in the private data folder, whereas a port may have gone to any program.
 */
export function atSocket<Result>(dataDir: string, use: (path: string) => Result): Result {
  const path = join(dataDir, NAME);
  if (Buffer.byteLength(path) <= LONGEST_PATH_BYTES) return use(path);
  // The kernel takes no longer path, so the socket is named from within its folder.
  const here = process.cwd();
  process.chdir(dataDir);
  try {
    return use(NAME);
  } finally {
    process.chdir(here);
  }
}
