import { expect, test } from 'vitest';
import {
  button,
  composer,
  expectGone,
  expectText,
  holdNext,
  openWorkbench,
  send,
  sidebar,
  takenTexts,
  transcript,
} from './workbench.ts';

const expectDraft = (page, text) => expect.poll(() => composer(page).inputValue()).toBe(text);

test('a send that fails, or is cut off by a reload, goes back to the draft', async () => {
  const { rig, session, page } = await openWorkbench();
  await rig.kill();
  await send(page, 'hello');
  await expectText(page.getByRole('alert'), 'may not have arrived');
  await expectDraft(page, 'hello');
  await rig.start();

  const { held } = await holdNext(page, '**/messages');
  await composer(page).press('Enter');
  await held;
  await page.reload();
  await expectDraft(page, 'hello');
  await composer(page).press('Enter');
  await expectText(transcript(page), 'ECHO hello');
  expect(await takenTexts(session)).toEqual(['hello']);
});

test('a send that turns out to have arrived leaves the draft', async () => {
  const { rig, session, page } = await openWorkbench();
  const { held } = await holdNext(page, '**/messages');
  await send(page, 'hello');
  const route = await held;
  await route.abort();
  await expectDraft(page, 'hello');

  await rig.api.sendMessage({ sessionId: session.id, ...route.request().postDataJSON() });
  await expectDraft(page, '');
  await expectGone(page.getByRole('alert'));
});

test('a slow send shows meanwhile, and a tab that opens then leaves it alone', async () => {
  const { session, page } = await openWorkbench();
  const { held } = await holdNext(page, '**/messages');
  await send(page, 'first');
  await expectText(transcript(page), 'first');
  await composer(page).fill('second');

  const other = await page.context().newPage();
  await other.goto(page.url());
  await button(other, /^Model:/).waitFor();
  await (await held).continue();
  await expectText(transcript(page), 'ECHO first');
  for (const tab of [page, other]) await expectDraft(tab, 'second');
  expect(await transcript(page).getByText('You: first').count()).toBe(1);
  expect(await takenTexts(session)).toEqual(['first']);
});

test('a send that is refused after a person has moved on says so, there and on their return', async () => {
  const { rig, session, page } = await openWorkbench({ settings: { spendingLimit: 0.000001 } });
  await session.ask('hello');
  await rig.api.updateSession({ sessionId: session.id, title: 'Costly' });
  const { held } = await holdNext(page, '**/messages');
  await send(page, 'one more');
  await page.keyboard.press('ControlOrMeta+e');
  await (await held).continue();
  await expectText(page.getByRole('region', { name: 'Notices' }), 'Costly');

  await sidebar(page)
    .getByRole('link', { name: /Costly/ })
    .click();
  await expectText(page.getByRole('main'), 'Not sent. This session has spent its limit');
  await expectDraft(page, 'one more');
});
