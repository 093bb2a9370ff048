import type { Cue, Reply } from '../script.ts';
import { FIXED_LINE, FLAWED_LINE } from './sample-project.ts';

export const DEMO_PROMPT = 'Start the dev server and the test watcher, and have someone review the cart code.';
const REVIEW_PROMPT = 'Review cart.js and report any bug.';
const REVIEW_TITLE = 'Review the cart';

const inBackground = (description: string, command: string) => ({
  tool: 'Bash',
  input: { description, command, run_in_background: true },
});
const readCart = { tool: 'Read', input: { file_path: 'cart.js' } };

const OPENING: Reply[] = [
  {
    think: 'The server and the watcher never finish, so both belong in the background. The review can run beside them.',
    say: "I'll start both in the background, so that we can keep talking.",
    ...inBackground('Dev server', 'node server.js'),
  },
  inBackground('Test watcher', 'node check.js --watch'),
  { tool: 'Agent', input: { description: REVIEW_TITLE, prompt: REVIEW_PROMPT, run_in_background: true } },
  {
    say: `All three are running, and listed in the card below. While the review works, you can:

- **stop** one task, and leave the others
- **change the model**, which restarts nothing
- open a row to see its output

The review will wake me when it is done.`,
  },
];

const REVIEW: Reply[] = [
  { say: 'Reading the cart.', ...readCart },
  { tool: 'Bash', input: { description: 'Run the checks', command: 'node check.js' } },
  { tool: 'Bash', input: { description: 'Try carts of many sizes', command: 'node -e "setTimeout(() => {}, 6000)"' } },
  { say: '`total()` ignores `quantity`: three tins at 4 each come to 4, not 12.' },
];

const AFTER_REVIEW: Reply[] = [
  { say: 'The review found a bug: `total()` ignores each item’s quantity.', ...readCart },
  { tool: 'Edit', input: { file_path: 'cart.js', old_string: FLAWED_LINE, new_string: FIXED_LINE } },
  {
    say: `That is the whole script. With the edit allowed, the watcher's next run passes:

\`\`\`js
total([{ price: 4, quantity: 3 }]); // 12
\`\`\`

Whatever is still in the card goes on until you stop it, even if you restart Holdfast.`,
  },
];

const OFF_SCRIPT =
  'This model is scripted, so it cannot answer that. The agent, its tasks and every control here are real.';

export function respond({ prompt, step }: Cue): Reply {
  const isReviewDone = prompt.includes(REVIEW_TITLE) && prompt.includes('<status>completed');
  if (isReviewDone) return AFTER_REVIEW[step] ?? { say: OFF_SCRIPT };
  if (prompt.includes('<task-notification>')) return { say: 'A background task has ended.' };
  const replies = prompt.includes(DEMO_PROMPT) ? OPENING : prompt.includes(REVIEW_PROMPT) ? REVIEW : [];
  return replies[step] ?? { say: OFF_SCRIPT };
}
