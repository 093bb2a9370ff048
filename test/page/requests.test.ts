import { expect, test } from 'vitest';
import { checkout } from '../repository.ts';
import { bash, eventOf, eventually, script, startServerRig, subagent } from '../rig.ts';
import { accessibilityFaults, openPage } from './browser.ts';
import { isInView } from './reading.ts';
import {
  button,
  composer,
  expectFocus,
  expectGone,
  expectText,
  openWorkbench,
  PHONE,
  send,
  transcript,
} from './workbench.ts';

const asking = { claudeSettings: { permissions: {} } };
const request = (page, name) => page.getByRole('group', { name, exact: true });

test('an approval shows its command, and is denied with a reason, allowed by keyboard, or allowed for good', async () => {
  const rig = await startServerRig(asking);
  // Claude Code keeps a lasting rule at the top of the repository that it finds as it starts. That must be in the sandbox.
  checkout(rig.cwd).git('init');
  const page = await openPage(rig, `/sessions/${(await rig.open()).id}`);
  const always = bash('node -e 1');
  await send(page, script(bash('touch denied'), bash('touch allowed'), always, always));
  const approval = request(page, 'Approval');
  await expectText(approval, 'touch denied');
  await expectFocus(composer(page));
  await approval.getByRole('textbox').fill('not that file');
  await page.keyboard.press('Enter');

  await expectText(approval, 'touch allowed');
  await page.keyboard.press('ControlOrMeta+.');
  await page.keyboard.press('Enter');
  await expectText(approval, 'node -e 1');
  await button(approval, 'Always allow').click();
  await expectText(transcript(page), 'DONE');
  expect(rig.read('.claude/settings.local.json')).toContain('Bash(node -e 1)');
  expect([rig.exists('denied'), rig.exists('allowed'), rig.modelHeard('not that file')]).toEqual([false, true, true]);
});

test('a long approval says its command once, and keeps its buttons in view above a phone’s keyboard', async () => {
  const { page } = await openWorkbench({ ...asking, browser: { ...PHONE, viewport: { width: 360, height: 420 } } });
  await composer(page).fill(script(bash(Array.from({ length: 40 }, (_, n) => `touch file-${n}.txt`).join('\n'))));
  await button(page, 'Send').tap();
  await expectText(request(page, 'Approval'), 'file-39');
  expect((await request(page, 'Approval').innerText()).match(/file-0/g)).toHaveLength(1);
  expect(await isInView(button(page, 'Allow once'))).toBe(true);
});

test('a subagent’s approval names it, and an answer from all work in another tab clears it everywhere', async () => {
  const { rig, page } = await openWorkbench(asking);
  await send(page, script(subagent(bash('touch by-subagent'))));
  await expectText(request(page, 'Approval'), 'The subagent “a subagent” wants to run a command');
  await page.reload();
  await request(page, 'Approval').waitFor();

  const other = await page.context().newPage();
  await other.goto(`${rig.url}/work`);
  await request(other, 'Approval').waitFor();
  expect(await accessibilityFaults(other)).toEqual([]);
  await button(other, 'Allow once').click();
  await expectGone(request(page, 'Approval'));
  await eventually(() => rig.exists('by-subagent'));
});

test('questions come one at a time, and what is filled in outlasts Escape and a look elsewhere', async () => {
  const { session, page } = await openWorkbench();
  const question = (text, multiSelect, labels) => ({
    question: text,
    header: 'Choice',
    multiSelect,
    options: labels.map((label) => ({ label, description: 'An option' })),
  });
  const questions = [
    question('Which store?', false, ['Redis', 'Memory']),
    question('Which checks?', true, ['Lint', 'Types']),
  ];
  await send(page, script({ tool: 'AskUserQuestion', input: { questions } }));
  await expectText(request(page, 'Question'), 'Question 1 of 2');
  expect(await button(page, 'Next').isDisabled()).toBe(true);
  for (const key of ['ControlOrMeta+.', 'Space', 'Enter']) await page.keyboard.press(key);
  await expectFocus(page.getByRole('checkbox', { name: /^Lint/ }));
  await page.keyboard.press('Space');
  await page.getByLabel('Your own answer').fill('Fuzzing');
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.keyboard.press('Escape');
  await expectFocus(composer(page));
  await page.keyboard.press('ControlOrMeta+e');
  await page.getByRole('article').waitFor();
  await button(page, 'Back').click();
  expect(await page.getByRole('radio', { name: /^Redis/ }).isChecked()).toBe(true);
  await button(page, 'Next').click();
  await button(page, 'Answer').click();
  const { answer } = await eventOf(session, 'request.closed');
  expect(Object.values(answer.answers)).toEqual([['Redis'], ['Lint', 'Fuzzing']]);
});

test('a half-written reason outlasts a look elsewhere, and Escape in it ends nothing', async () => {
  const { rig, page } = await openWorkbench(asking);
  await send(page, script(bash('touch denied')));
  const reason = request(page, 'Approval').getByRole('textbox');
  await reason.fill('not that file');
  await page.keyboard.press('Escape');
  await expectFocus(composer(page));
  await page.keyboard.press('ControlOrMeta+e');
  await page.getByRole('article').waitFor();
  await reason.press('Enter');
  await eventually(() => rig.modelHeard('not that file'));
});

test('changes that cover the conversation give way to its request, to Escape and to another session', async () => {
  const { rig, session, page } = await openWorkbench({
    ...asking,
    browser: { viewport: { width: 1000, height: 700 } },
  });
  const other = await rig.open();
  await send(page, script(bash('touch allowed')));
  await request(page, 'Approval').waitFor();
  for (const key of ['Escape', 'ControlOrMeta+.', 'Alt+ArrowDown']) {
    await page.keyboard.press('ControlOrMeta+d');
    await page.getByRole('complementary', { name: 'Changes' }).waitFor();
    await page.keyboard.press(key);
    await expectFocus(key === 'ControlOrMeta+.' ? button(page, 'Allow once') : composer(page));
  }
  expect(page.url()).toContain(other.id);
  expect((await session.state()).requests).toHaveLength(1);
});

test('a plan is shown as Markdown, and approving it moves the mode picker', async () => {
  // The agent proposes what is in the plan file that it named to the model.
  const respond = ({ step }) => {
    const file_path = /\/[^\s"]*\/plans\/[\w-]+\.md/.exec(JSON.stringify(rig.model.requests))?.[0];
    const writing = { tool: 'Write', input: { file_path, content: '# The plan\n\n1. Measure\n2. Cut' } };
    return [bash('true'), writing, { tool: 'ExitPlanMode', input: {} }][step] ?? { say: 'DONE' };
  };
  const { rig, page } = await openWorkbench({ respond, settings: { permissionMode: 'plan' } });
  await button(page, /mode: Plan$/i).waitFor();
  await send(page, 'plan it');
  await request(page, 'Plan').getByRole('heading', { name: 'The plan' }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Approve plan').click();
  await button(page, /mode: Ask$/i).waitFor();
  await expectText(transcript(page), 'Mode set to Ask');
  await expectText(transcript(page), 'DONE');
});
