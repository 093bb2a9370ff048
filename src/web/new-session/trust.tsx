import { HoldfastError } from '../../protocol/errors.ts';
import { api } from '../connection/api.ts';
import { ask } from '../ui/Dialog.tsx';

interface Folder {
  host?: string;
  path: string;
}

const askToTrust = ({ host, path }: Folder) =>
  ask({
    title: 'Do you trust this folder?',
    body: (
      <>
        <p>
          <code>{path}</code>
          {host && ` on ${host}`}
        </p>
        <p className="muted">
          A folder’s own hooks and MCP servers run as you when an agent starts in it. Your answer is remembered, and
          covers the folders below it.
        </p>
      </>
    ),
    choices: [{ value: true, label: 'Trust folder', variant: 'primary' }],
  });

/** Makes a call that needs a trusted folder, asking a person if it has to. Gives undefined if they decline. */
export async function withTrust<Result>(folder: Folder, call: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await call();
  } catch (error) {
    if (HoldfastError.from(error).code !== 'folder_not_trusted') throw error;
    if (!(await askToTrust(folder))) return undefined;
    await api.trustFolder(folder);
    return call();
  }
}
