import { Folder, FolderOpen } from 'lucide-react';
import { useRef } from 'react';
import { Button } from '../ui/Button.tsx';
import { openLazyDialog } from '../ui/Dialog.tsx';
import { Field, VERBATIM } from '../ui/Field.tsx';
import { baseName } from '../ui/format.ts';
import { useIsTouch } from '../ui/useMedia.ts';

const RECENT_SHOWN = 6;

interface FolderFieldProps {
  host?: string;
  folder: string;
  recent: string[];
  onChange(folder: string): void;
}

export function FolderField({ host, folder, recent, onChange }: FolderFieldProps) {
  const field = useRef<HTMLInputElement>(null);
  const isTouch = useIsTouch();
  const browse = () =>
    openLazyDialog(import('./FolderBrowser.tsx'), ({ FolderBrowser }, close) => (
      <FolderBrowser host={host} start={folder.trim()} onChoose={onChange} onClose={close} />
    ));

  function chooseRecent(path: string) {
    onChange(path);
    if (!isTouch) field.current?.focus();
  }

  return (
    <Field label="Folder">
      {(control) => (
        <>
          <div className="row">
            <input
              {...control}
              {...VERBATIM}
              ref={field}
              // biome-ignore lint/a11y/noAutofocus: Enter should start a session at once
              autoFocus={!isTouch}
              required
              placeholder="~/code/project"
              value={folder}
              onChange={(event) => onChange(event.target.value)}
            />
            <Button icon={FolderOpen} className="browse" onClick={browse}>
              Browse
            </Button>
          </div>
          {recent.length > 0 && (
            <fieldset className="recent-folders" aria-label="Recent folders">
              {recent.slice(0, RECENT_SHOWN).map((path) => (
                <Button
                  key={path}
                  variant="ghost"
                  icon={Folder}
                  title={path}
                  aria-pressed={path === folder}
                  onClick={() => chooseRecent(path)}
                >
                  <span className="truncate">{baseName(path)}</span>
                </Button>
              ))}
            </fieldset>
          )}
        </>
      )}
    </Field>
  );
}
