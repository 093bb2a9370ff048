import { expect, test } from 'vitest';
import { choicesFor, describePick } from './choices.ts';

const offer = {
  models: [
    { id: 'big', name: 'Big', resolved: 'big-2', efforts: ['low', 'high'] },
    { id: 'small', name: 'Small', resolved: 'small-1', efforts: [] },
  ],
  permissionModes: [],
  capabilities: { settings: { model: 'now', effort: 'next_turn' } },
};

test('a picker names what the agent reports, whatever was asked for', () => {
  const shown = (model) => describePick('model', offer, { settings: { model: 'small' }, inForce: { model } });
  expect(shown('big-2')).toMatchObject({ current: { name: 'Big' }, next: undefined });
  expect(shown('unheard-of').current.name).toBe('unheard-of');
  expect(shown(undefined).current.name).toBe('Small');
});

test('a change that waits says until when', () => {
  const picked = { settings: { effort: 'low' }, inForce: { effort: 'high' } };
  expect(describePick('effort', offer, picked)).toMatchObject({ current: { name: 'High' }, next: 'Low next turn' });
  const deferred = { ...picked, pendingSettings: { model: 'small' } };
  expect(describePick('model', offer, deferred).next).toBe('Small when the work ends');
});

test('efforts are those of the model in force', () => {
  expect(choicesFor('effort', offer, { settings: {}, inForce: { model: 'small-1' } })).toEqual([]);
});
