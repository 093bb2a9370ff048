import { notificationPermission, turnOnNotifications } from '../attention/attention.ts';
import { token } from '../connection/token.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { formatKeys } from '../ui/keys.ts';
import { type Store, useStore } from '../ui/store.ts';
import { defaultDelivery, notificationsWanted, theme } from './preferences.ts';

export function PreferencesDialog({ onClose }: { onClose(): void }) {
  const [permission, wanted] = [useStore(notificationPermission), useStore(notificationsWanted)];
  const signOut = () => {
    onClose();
    token.set(null);
  };
  return (
    <Dialog title="Preferences" onClose={onClose} actions={<Button onClick={signOut}>Sign out of this browser</Button>}>
      <Preference label="Theme" store={theme} options={{ system: 'Follow the system', light: 'Light', dark: 'Dark' }} />
      <Preference
        label="A message sent during a reply"
        hint={`${formatKeys('Mod+Enter')} does the other.`}
        store={defaultDelivery}
        options={{ queue: 'Waits in the queue for its own turn', steer: 'Steers the running reply' }}
      />
      <label className="row">
        <input
          type="checkbox"
          checked={wanted && permission === 'granted'}
          disabled={permission === 'denied'}
          onChange={({ target }) => (target.checked ? turnOnNotifications() : notificationsWanted.set(false))}
        />
        Notify me when a session needs me or is done
      </label>
      {permission === 'denied' && <p className="field-hint">This browser blocks notifications from this page.</p>}
    </Dialog>
  );
}

interface PreferenceProps<Value extends string> {
  label: string;
  hint?: string;
  store: Store<Value>;
  options: Record<Value, string>;
}

function Preference<Value extends string>({ store, options, ...field }: PreferenceProps<Value>) {
  const value = useStore(store);
  return (
    <Field {...field}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => store.set(event.target.value as Value)}>
          {Object.entries<string>(options).map(([id, name]) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
