import './hosts.css';
import { Trash2 } from 'lucide-react';
import type { SubmitEvent } from 'react';
import type { Host } from '../../protocol/updates.ts';
import { api } from '../connection/api.ts';
import { hosts } from '../connection/sessions.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { ask, Dialog } from '../ui/Dialog.tsx';
import { Field, VERBATIM } from '../ui/Field.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Sentence } from '../ui/Sentence.tsx';
import { useStore } from '../ui/store.ts';
import { toastError } from '../ui/toast.tsx';
import { useAction } from '../ui/useAction.ts';

const STATES = {
  online: { label: 'Online', tone: 'accent' },
  connecting: { label: 'Connecting', tone: 'info' },
  offline: { label: 'Offline', tone: 'warning' },
};

async function remove({ name }: Host) {
  const confirmed = await ask({
    title: `Remove ${name}?`,
    body: <p>Its sessions leave this page. They go on running there, and come back if you add it again.</p>,
    choices: [{ value: true, label: 'Remove', variant: 'danger' }],
  });
  if (confirmed) await api.removeHost({ name }).catch(toastError);
}

export function HostsDialog({ onClose }: { onClose(): void }) {
  const known = useStore(hosts);
  return (
    <Dialog title="Machines" onClose={onClose} wide>
      <p className="muted">
        Run sessions on other machines, beside the ones here. Holdfast reaches them with your own{' '}
        <code className="literal">ssh</code>, and stores no keys or passwords.
      </p>
      {known.length > 0 && (
        <ul className="panel divided">
          {known.map((host) => (
            <li key={host.name} className="host">
              <div className="row">
                <b>{host.name}</b>
                <code className="muted truncate grow">{host.destination}</code>
                <span className="badge" data-tone={STATES[host.state].tone}>
                  {STATES[host.state].label}
                </span>
                <IconButton icon={Trash2} label={`Remove ${host.name}`} onClick={() => remove(host)} />
              </div>
              {host.problem && (
                <p className="field-hint">
                  <Sentence text={host.problem} />
                </p>
              )}
            </li>
          ))}
        </ul>
      )}
      <AddHost />
    </Dialog>
  );
}

function AddHost() {
  const adding = useAction();
  function add(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const typed = (name: string) => String(new FormData(form).get(name)).trim();
    void adding.run(async () => {
      await api.addHost({
        name: typed('name'),
        destination: typed('destination').replace(/^ssh\s+/, ''),
        command: typed('command') || undefined,
        dataDir: typed('dataDir') || undefined,
      });
      form.reset();
    });
  }
  const field = (label: string, name: string, placeholder: string, required = false) => (
    <Field label={label}>
      {(control) => <input {...control} {...VERBATIM} name={name} placeholder={placeholder} required={required} />}
    </Field>
  );
  return (
    <form className="add-host" onSubmit={add}>
      <div className="fields">
        {field('Name', 'name', 'devbox', true)}
        {field('SSH destination', 'destination', 'user@host', true)}
      </div>
      <details>
        <summary className="field-hint">If Holdfast is in an unusual place there</summary>
        <div className="fields">
          {field('Command', 'command', 'holdfast')}
          {field('Data folder', 'dataDir', 'Its default')}
        </div>
      </details>
      {adding.error && <Notice>{adding.error}</Notice>}
      <Button type="submit" variant="primary" disabled={adding.busy}>
        {adding.busy ? 'Connecting…' : 'Add machine'}
      </Button>
    </form>
  );
}
