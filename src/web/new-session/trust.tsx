import { ask } from '../ui/Dialog.tsx';

export const askToTrust = (folder: string): Promise<true | undefined> =>
  ask({
    title: 'Do you trust this folder?',
    body: (
      <>
        <code>{folder}</code>
        <p className="muted">
          A folder’s own hooks and MCP servers run as you when an agent starts in it. Your answer is remembered, and
          covers the folders below it.
        </p>
      </>
    ),
    choices: [{ value: true, label: 'Trust folder', variant: 'primary' }],
  });
