import { type ChangeEvent, useId, useState } from 'react';
import type { AgentInfo } from '../../protocol/agents.ts';
import type { SettingName, SettingsPatch } from '../../protocol/settings.ts';
import { SETTING_LABELS } from '../../protocol/transcript-wording.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Field, VERBATIM } from '../ui/Field.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useAction } from '../ui/useAction.ts';
import type { Choice } from './choices.ts';
import { TIMING_LABELS } from './setting-labels.ts';
import { changeOf, type SettingsForm, type TextName, textOf } from './settings-form.ts';
import { VariablesField } from './VariablesField.tsx';

const ON_OR_OFF = [
  { id: 'true', name: 'On' },
  { id: 'false', name: 'Off' },
];

interface Look {
  choices?: Choice[];
  rows?: number;
  code?: boolean;
  placeholder?: string;
  hint?: string;
}

const LOOKS: Record<TextName, Look> = {
  cwd: { code: true },
  model: { placeholder: 'Any name that the agent accepts' },
  spendingLimit: { placeholder: 'US dollars for this session' },
  thinking: { choices: ON_OR_OFF },
  ultracode: { choices: ON_OR_OFF },
  sandbox: { choices: ON_OR_OFF },
  wakeOnTaskEnd: { choices: ON_OR_OFF },
  systemPrompt: { rows: 2, placeholder: 'Added to the agent’s own' },
  mcpServers: {
    rows: 3,
    code: true,
    placeholder: '{ "docs": { "command": "npx", "args": ["docs-server"] } }',
    hint: 'Beside the agent’s own. "[hidden]" keeps a server as it is.',
  },
  extraArgs: { rows: 2, code: true, hint: 'One argument on each line.' },
};

export interface SettingsDialogProps {
  offer: AgentInfo;
  settings: SettingsPatch;
  /** The agent is running, so it matters when a change takes effect. */
  live?: boolean;
  /** Gives false to keep the dialog open. */
  onSave(change: SettingsPatch): boolean | Promise<boolean>;
  onClose(): void;
}

export function SettingsDialog({ offer, settings, live, onSave, onClose }: SettingsDialogProps) {
  const formId = useId();
  const [form, setForm] = useState<SettingsForm>({ texts: {} });
  const saving = useAction();
  const timings = offer.capabilities.settings;
  const names = (Object.keys(LOOKS) as TextName[]).filter(
    (name) => (name === 'cwd' ? settings.cwd : true) && timings[name],
  );

  async function save() {
    const change = await changeOf(form, settings);
    if (Object.keys(change).length === 0 || (await onSave(change))) onClose();
  }

  function timingOf(name: SettingName) {
    const timing = timings[name];
    return live && timing && timing !== 'now' && <span className="setting-timing">{TIMING_LABELS[timing]}</span>;
  }

  const actions = (
    <>
      {saving.error && (
        <div className="settings-problem">
          <Notice>{saving.error}</Notice>
        </div>
      )}
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={formId} variant="primary">
        {saving.busy ? 'Applying…' : 'Apply'}
      </Button>
    </>
  );

  return (
    <Dialog title="Session settings" onClose={onClose} actions={actions} wide>
      <form
        id={formId}
        className="fields settings-fields"
        onSubmit={(event) => {
          event.preventDefault();
          void saving.run(save);
        }}
      >
        {names.map((name) => {
          const look: Look = name === 'sandbox' && offer.sandboxes ? { choices: offer.sandboxes } : LOOKS[name];
          return (
            <div key={name} className={look.rows || look.code ? 'wide' : undefined}>
              <Field label={SETTING_LABELS[name]} hint={look.hint} note={timingOf(name)}>
                {(control) => (
                  <Control
                    {...control}
                    look={look}
                    value={form.texts[name] ?? textOf(name, settings)}
                    onChange={(event) => setForm({ ...form, texts: { ...form.texts, [name]: event.target.value } })}
                  />
                )}
              </Field>
            </div>
          );
        })}
        {timings.env && (
          <VariablesField
            variables={form.variables ?? Object.entries(settings.env ?? {})}
            note={timingOf('env')}
            onChange={(variables) => setForm({ ...form, variables })}
          />
        )}
      </form>
    </Dialog>
  );
}

interface ControlProps {
  look: Look;
  value: string;
  className: string;
  onChange(event: ChangeEvent<HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>): void;
}

function Control({ look: { choices, rows, code, placeholder }, ...control }: ControlProps) {
  if (choices) {
    const isCustom = control.value && !choices.some(({ id }) => id === control.value);
    return (
      <select {...control}>
        <option value="">Default</option>
        {isCustom && <option value={control.value}>Custom</option>}
        {choices.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    );
  }
  const text = {
    ...control,
    ...VERBATIM,
    placeholder,
    className: `${control.className} ${code ? 'setting-code' : ''}`,
  };
  return rows ? <textarea {...text} rows={rows} /> : <input {...text} />;
}
