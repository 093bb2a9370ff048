import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { HIDDEN } from '../../protocol/settings-patch.ts';
import { SETTING_LABELS } from '../../protocol/transcript-wording.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { VERBATIM } from '../ui/Field.tsx';
import type { Variables } from './settings-form.ts';

interface VariablesFieldProps {
  variables: Variables;
  note: ReactNode;
  onChange(variables: Variables): void;
}

export function VariablesField({ variables, note, onChange }: VariablesFieldProps) {
  return (
    <fieldset className="variables wide" aria-label={SETTING_LABELS.env}>
      <div className="field-label">
        {SETTING_LABELS.env}
        {note}
      </div>
      {variables.map(([name, value], place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place
        <div key={place} className="row">
          <input
            {...VERBATIM}
            className="input setting-code"
            aria-label="Variable name"
            placeholder="NAME"
            // biome-ignore lint/a11y/noAutofocus: a row with no name has just been added
            autoFocus={!name}
            value={name}
            // A hidden value is kept by its name.
            readOnly={value === HIDDEN}
            onChange={(event) => onChange(variables.with(place, [event.target.value, value]))}
          />
          <input
            {...VERBATIM}
            className="input setting-code"
            aria-label="Variable value"
            placeholder={value === HIDDEN ? 'Hidden; type to replace' : 'value'}
            value={value === HIDDEN ? '' : value}
            onChange={(event) => onChange(variables.with(place, [name, event.target.value]))}
          />
          <IconButton
            icon={X}
            label={`Remove variable ${name}`}
            onClick={() => onChange(variables.toSpliced(place, 1))}
          />
        </div>
      ))}
      <Button icon={Plus} onClick={() => onChange([...variables, ['', '']])}>
        Add variable
      </Button>
    </fieldset>
  );
}
