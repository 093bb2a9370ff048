import { expect, test } from 'vitest';
import { eventsOf } from './history-events.ts';

const user = (content, more = {}) => ({ type: 'user', message: { content }, ...more });
const reply = (...content) => ({ type: 'assistant', message: { content } });
const text = (words) => ({ type: 'text', text: words });

const told = (...messages) =>
  eventsOf(messages.map((message, n) => ({ uuid: `u${n}`, ...message }))).map((event) =>
    [event.type, event.cause, event.status, event.text, event.anchor].filter(Boolean).join(' '),
  );

test('shows commands as they were typed, and their output as notices', () => {
  expect(
    told(
      user(
        '<command-name>/model</command-name>\n  <command-message>model</command-message>\n  <command-args>sonnet</command-args>',
      ),
      user('<local-command-stdout>\u001b[2mSet model\u001b[22m</local-command-stdout>'),
      user('<bash-input>ls</bash-input>'),
      user('<bash-stdout>a.txt</bash-stdout><bash-stderr></bash-stderr>'),
    ),
  ).toEqual([
    'turn.started user',
    'message.taken /model sonnet u0',
    'notice Set model',
    'turn.ended completed u1',
    'turn.started user',
    'message.taken !ls u2',
    'notice a.txt',
    'turn.ended completed u3',
  ]);
});

test("tells steering, interruptions, a task's result and the agent's own notes from prompts", () => {
  expect(
    told(
      user([text('<system-reminder>note</system-reminder>'), { type: 'image' }, text('Look')]),
      reply({ type: 'tool_use', id: 't', name: 'Bash', input: { command: 'ls' } }, { type: 'unheard_of' }),
      user([{ type: 'tool_result', tool_use_id: 't', content: 'out' }]),
      user('Also this', { isQueuedCommand: true }),
      user([text('[Request interrupted by user]')]),
      { type: 'system' },
      user('<task-notification>done</task-notification>'),
      reply(text('It ended')),
    ),
  ).toEqual([
    'turn.started user',
    'message.taken [image]\nLook u0',
    'tool.started',
    'tool.ended',
    'message.taken Also this u3',
    'turn.ended interrupted u4',
    'turn.started task',
    'text.delta It ended',
    'turn.ended completed u7',
  ]);
});
