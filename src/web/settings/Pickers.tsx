import './settings.css';
import { Menu as Base } from '@base-ui/react/menu';
import { Check, ChevronDown, Gauge, type LucideIcon, Shield, ShieldAlert, Sparkles } from 'lucide-react';
import type { AgentInfo } from '../../protocol/agents.ts';
import type { SettingsPatch } from '../../protocol/settings.ts';
import { SETTING_LABELS } from '../../protocol/transcript-wording.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx';
import { choicesFor, describePick, type Picked, type PickedName } from './choices.ts';
import { TIMING_LABELS } from './setting-labels.ts';

const LOOKS: Record<PickedName, { icon: LucideIcon; unset: string }> = {
  model: { icon: Sparkles, unset: 'Default model' },
  effort: { icon: Gauge, unset: 'Effort' },
  permissionMode: { icon: Shield, unset: 'Default mode' },
};

interface PickersProps {
  offer: AgentInfo;
  picked: Picked;
  /** The agent is running, so it matters when a change takes effect. */
  live?: boolean;
  onChange(change: SettingsPatch): void;
}

export function Pickers(props: PickersProps) {
  return (Object.keys(LOOKS) as PickedName[]).map((name) => <Picker key={name} name={name} {...props} />);
}

function Picker({ name, offer, picked, live, onChange }: PickersProps & { name: PickedName }) {
  const timing = offer.capabilities.settings[name];
  const choices = choicesFor(name, offer, picked);
  const { current, next } = describePick(name, offer, picked);
  if (!timing || (choices.length === 0 && !current)) return null;

  const loose = current?.asks === false;
  const shown = current?.name ?? LOOKS[name].unset;
  const chosen = picked.settings[name];
  const listed = current && !choices.some(({ id }) => id === current.id) ? [current, ...choices] : choices;
  const trigger = (
    <Button
      variant="ghost"
      className="picker"
      icon={loose ? ShieldAlert : LOOKS[name].icon}
      data-tone={loose ? 'warning' : undefined}
      aria-label={`${SETTING_LABELS[name]}: ${shown}${next ? `, ${next}` : ''}`}
    >
      <span className="truncate">{shown}</span>
      {next && (
        <span className="badge truncate" data-tone="info">
          {next}
        </span>
      )}
      <ChevronDown aria-hidden className="picker-arrow" />
    </Button>
  );

  return (
    <Menu trigger={trigger} align="start">
      <Base.RadioGroup value={(next ? chosen : current?.id) ?? ''}>
        <Base.GroupLabel className="menu-heading picker-heading">
          {SETTING_LABELS[name]}
          {live && <span>{TIMING_LABELS[timing]}</span>}
        </Base.GroupLabel>
        {listed.map((choice) => (
          <Base.RadioItem
            key={choice.id}
            value={choice.id}
            label={choice.name}
            className="menu-item"
            closeOnClick
            onClick={() => onChange({ [name]: choice.id })}
          >
            <span className="grow">
              {choice.name}
              {choice.description && <span className="picker-description">{choice.description}</span>}
            </span>
            <Base.RadioItemIndicator className="picker-check" keepMounted>
              <Check aria-hidden />
            </Base.RadioItemIndicator>
          </Base.RadioItem>
        ))}
      </Base.RadioGroup>
      {chosen && (
        <>
          <MenuSeparator />
          <MenuItem onClick={() => onChange({ [name]: null })}>Back to the default</MenuItem>
        </>
      )}
    </Menu>
  );
}
