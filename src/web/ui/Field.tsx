import { type ReactNode, useId } from 'react';

interface FieldProps {
  label: string;
  hint?: string;
  /** Stands beside the label. */
  note?: ReactNode;
  /** Draws the control, with the props that tie it to its label and hint. */
  children(control: { id: string; className: string; 'aria-describedby'?: string }): ReactNode;
}

export function Field({ label, hint, note, children }: FieldProps) {
  const id = useId();
  const hintId = hint && `${id}-hint`;
  return (
    <div className="field">
      <div className="field-label">
        <label htmlFor={id}>{label}</label>
        {note}
      </div>
      {children({ id, className: 'input', 'aria-describedby': hintId })}
      {hint && (
        <p id={hintId} className="field-hint">
          {hint}
        </p>
      )}
    </div>
  );
}

/** For a field that holds a path, a name or code, which a phone must not correct. */
export const VERBATIM = { autoComplete: 'off', autoCapitalize: 'off', autoCorrect: 'off', spellCheck: false } as const;
