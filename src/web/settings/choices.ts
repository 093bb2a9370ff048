import type { AgentInfo, Offer } from '../../protocol/agents.ts';
import type { Session } from '../../protocol/session.ts';
import type { SettingsPatch } from '../../protocol/settings.ts';

export type PickedName = keyof Session['inForce'];

export interface Choice {
  id: string;
  name: string;
  description?: string;
  resolved?: string;
  asks?: boolean;
}

/** What a person chose, what the agent says that it uses, and what waits for the work to end. */
export interface Picked {
  settings: SettingsPatch;
  inForce: Session['inForce'];
  pendingSettings?: SettingsPatch | null;
}

const standsFor = (choice: Choice, value: string) => choice.id === value || choice.resolved === value;

/** Several choices can resolve to one model, so the one that was chosen is tried first. */
function find<Found extends Choice>(choices: Found[], value: string, chosen?: string | null): Found | undefined {
  const fitting = choices.filter((choice) => standsFor(choice, value));
  return fitting.find(({ id }) => id === chosen) ?? fitting.find(({ id }) => id !== 'default') ?? fitting[0];
}

export function choicesFor(name: PickedName, offer: Offer, { settings, inForce }: Picked): Choice[] {
  if (name === 'model') return offer.models;
  if (name === 'permissionMode') return offer.permissionModes;
  const model = find(offer.models, settings.model ?? inForce.model ?? '') ?? offer.models[0];
  return (model?.efforts ?? []).map((id) => ({ id, name: id.charAt(0).toUpperCase() + id.slice(1) }));
}

/** The choice that is in force (absent for an unknown default), and the one that will follow it. */
export function describePick(name: PickedName, offer: AgentInfo, picked: Picked) {
  const choices = choicesFor(name, offer, picked);
  const chosen = picked.settings[name];
  const choiceOf = (id: string): Choice => find(choices, id, chosen) ?? { id, name: id };
  const value = picked.inForce[name] ?? chosen;
  const current = value ? choiceOf(value) : undefined;

  const deferred = picked.pendingSettings?.[name];
  if (deferred !== undefined) {
    return { current, next: `${deferred === null ? 'Default' : choiceOf(deferred).name} when the work ends` };
  }
  const waits = offer.capabilities.settings[name] === 'next_turn' && chosen && current?.id !== choiceOf(chosen).id;
  return { current, next: waits ? `${choiceOf(chosen).name} next turn` : undefined };
}
