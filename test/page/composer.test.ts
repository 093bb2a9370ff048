import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { bash, blockUntil, eventOf, eventually, logOf, PIXEL, script, shell } from '../rig.ts';
import { accessibilityFaults } from './browser.ts';
import {
  button,
  card,
  composer,
  expectGone,
  expectText,
  openWorkbench,
  queue,
  send,
  takenTexts,
  transcript,
} from './workbench.ts';

test('queued messages can be edited, removed or sent now, and the modifier key steers', async () => {
  const { rig, session, page } = await openWorkbench();
  await send(page, script(bash(blockUntil('go'))));
  await eventOf(session, 'tool.started');
  const long = `${'long '.repeat(600)}end`;
  for (const text of [long, 'drop me', 'hurry']) {
    await send(page, text);
    await expectText(queue(page), text.slice(0, 5));
  }
  const row = (text) => queue(page).getByRole('listitem').filter({ hasText: text });

  await button(row('drop me'), 'Remove').click();
  await expectGone(row('drop me'));
  await button(row('hurry'), 'Send now').click();
  await expectGone(row('hurry'));
  await button(row('long'), 'Edit').click();
  expect(await page.getByLabel('Queued text').inputValue()).toBe(long);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByLabel('Queued text').fill('edited');
  await page.keyboard.press('Enter');
  await button(row('edited'), 'Edit').waitFor();
  await send(page, 'steered', 'ControlOrMeta+Enter');
  await expectText(transcript(page), 'steered');

  rig.touch('go');
  await expectText(transcript(page), 'ECHO edited');
  expect((await takenTexts(session)).slice(1)).toEqual(['hurry', 'steered', 'edited']);
  expect((await session.turns()).map(({ messageIds }) => messageIds.length)).toEqual([3, 1]);
});

test('Escape ends the reply, spares its task and holds the queue, but not while it closes something', async () => {
  const { session, page } = await openWorkbench();
  await send(page, script(shell(blockUntil('never'), 'watcher'), { say: 'Thinking it over', gate: 'never' }));
  await expectText(transcript(page), 'Thinking it over');

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('Escape');
  await expectGone(page.getByRole('dialog'));
  await button(page, /^Model:/).click();
  await page.getByRole('menu').waitFor();
  await page.keyboard.press('Escape');
  await expectGone(page.getByRole('menu'));
  await composer(page).fill('/');
  await page.getByRole('listbox').waitFor();
  await page.keyboard.press('Escape');
  await expectGone(page.getByRole('listbox'));
  await send(page, 'later');
  await expectText(queue(page), 'Queued');
  expect((await session.state()).turn).not.toBeNull();

  await page.keyboard.press('Escape');
  await expectText(queue(page), 'Held');
  await expectGone(button(page, 'Stop reply'));
  await button(card(page), 'Stop watcher').waitFor();
  await button(queue(page), 'Send now').click();
  await expectText(transcript(page), 'ECHO');
});

test('text arrives as typed: an IME’s Enter and Shift+Enter send nothing, and a draft survives a reload', async () => {
  const { session, page } = await openWorkbench();
  const devTools = await page.context().newCDPSession(page);
  await composer(page).focus();
  await devTools.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await devTools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
  await devTools.send('Input.insertText', { text: '日本' });
  // Safari's order: the composition ends first.
  await devTools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await page.keyboard.press('Shift+Enter');
  const lines = Array.from({ length: 40 }, (_, line) => `  line\u2028${line}`);
  await page.keyboard.insertText(lines.map((line, place) => line + (place % 2 ? '\n' : '\r\n')).join(''));

  await page.reload();
  await composer(page).press('Enter');
  await eventOf(session, 'turn.ended');
  expect(await takenTexts(session)).toEqual([`日本\n${lines.join('\n')}\n`]);
  expect(await composer(page).inputValue()).toBe('');
});

test('commands and files are completed, and pasted or dropped files reach the agent', async () => {
  const { rig, session, page } = await openWorkbench();
  execFileSync('git', ['init', '-q'], { cwd: rig.cwd, env: rig.env });
  rig.touch('release notes.md');
  await composer(page).pressSequentially('/compa');
  await page.getByRole('option', { name: /^compact/ }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('Tab');
  expect(await composer(page).inputValue()).toBe('/compact ');

  await composer(page).fill('see @relno');
  await page.getByRole('option', { name: /release notes/ }).waitFor();
  await page.keyboard.press('Enter');
  expect(await composer(page).inputValue()).toBe('see @"release notes.md" ');

  await composer(page).evaluate((field, pixel) => {
    const holding = (file) => {
      const data = new DataTransfer();
      data.items.add(file);
      return data;
    };
    const image = new File([Uint8Array.from(atob(pixel), (byte) => byte.charCodeAt(0))], 'dot.png', {
      type: 'image/png',
    });
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData: holding(image), bubbles: true }));
    field.dispatchEvent(new DragEvent('drop', { dataTransfer: holding(new File(['x'], 'build.log')), bubbles: true }));
  }, PIXEL);
  await button(page, 'Remove dot.png').waitFor();
  await button(page, 'Remove build.log').waitFor();
  await page.reload();
  await button(page, 'Send').click();
  const { attachments } = await eventOf(session, 'message.taken');
  expect(attachments.map(({ name }) => name).sort()).toEqual(['build.log', 'dot.png']);
  await eventually(() => rig.modelHeard('image/png'));
});

test('typing in a parked session starts its agent', async () => {
  const { session, page } = await openWorkbench({ flags: ['--idle-timeout', '1'] });
  await session.ask('hello');
  await expectText(transcript(page), 'ECHO hello');
  await eventually(async () => (await session.state()).pid === null);
  const starts = async () => (await logOf(session)).filter(({ type }) => type === 'process.started').length;
  const before = await starts();
  await eventually(async () => {
    await composer(page).press('a');
    return (await starts()) > before;
  });
});

test('a paste outside any field lands in the composer', async () => {
  const { page } = await openWorkbench({ browser: { permissions: ['clipboard-write'] } });
  await page.evaluate(() => navigator.clipboard.writeText('a stack trace'));
  await composer(page).blur();
  await page.keyboard.press('ControlOrMeta+v');
  await expect.poll(() => composer(page).inputValue()).toBe('a stack trace');
});
