import { defaultDelivery } from '../settings/preferences.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { formatKeys } from '../ui/keys.ts';
import { pageCommands } from './page-commands.tsx';
import { sessionCommands } from './session-commands.tsx';

export function ShortcutsDialog({ onClose }: { onClose(): void }) {
  const groups: Record<string, { label: string; keys?: string }[]> = {
    Anywhere: Object.values(pageCommands),
    'In a session': Object.values(sessionCommands),
    'While writing': [
      { label: 'Send', keys: 'Enter' },
      {
        label: defaultDelivery.get() === 'queue' ? 'Steer the running reply' : 'Queue behind the reply',
        keys: 'Mod+Enter',
      },
      { label: 'New line', keys: 'Shift+Enter' },
      { label: 'Run one of the agent’s commands', keys: '/' },
      { label: 'Mention a file', keys: '@' },
    ],
  };
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose} wide>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, so a keyboard must reach it */}
      <div className="shortcuts" tabIndex={0}>
        {Object.entries(groups).map(([name, commands]) => (
          <section key={name}>
            <h3>{name}</h3>
            <dl>
              {commands.map(
                ({ label, keys }) =>
                  keys && (
                    <div key={label}>
                      <dt>{label}</dt>
                      <dd>
                        <kbd className="badge">{formatKeys(keys)}</kbd>
                      </dd>
                    </div>
                  ),
              )}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
