import { hosts } from '../connection/sessions.ts';
import { Field } from '../ui/Field.tsx';
import { useStore } from '../ui/store.ts';

/** Takes no room while there is only this machine. */
export function MachineField({ host, onChange }: { host?: string; onChange(host?: string): void }) {
  const known = useStore(hosts);
  const wasRemoved = host && !known.some(({ name }) => name === host);
  const listed = wasRemoved ? [...known, { name: host, state: 'removed' }] : known;
  if (listed.length === 0) return null;
  return (
    <Field label="Machine">
      {(control) => (
        <select {...control} value={host ?? ''} onChange={(event) => onChange(event.target.value || undefined)}>
          <option value="">This machine</option>
          {listed.map(({ name, state }) => (
            <option key={name} value={name} disabled={state !== 'online'}>
              {state === 'online' ? name : `${name} (${state})`}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
