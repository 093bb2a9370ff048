import { expect, test } from 'vitest';
import { openCodeProfile } from '../agents/profiles/opencode.ts';
import { script, startServerRig } from '../rig.ts';
import { openPage } from './browser.ts';
import { button, composer, expectText, openWorkbench, send, transcript } from './workbench.ts';

test('an ACP agent’s calls name their files, and its approval says only what is known', async () => {
  const rig = await startServerRig();
  rig.touch('notes.txt');
  const session = await rig.open({}, 'opencode');
  const page = await openPage(rig, `/sessions/${session.id}`);
  const read = { tool: 'read', input: { filePath: rig.path('notes.txt') } };
  await send(page, script(read, openCodeProfile.write(rig.path('new.txt'))));

  const approval = page.getByRole('group', { name: 'Approval' });
  await expectText(approval, 'written');
  expect(await approval.innerText()).not.toContain('covers');
  await button(approval, 'Allow once').click();
  await expectText(transcript(page), 'DONE');
  await button(transcript(page), 'Read notes.txt').waitFor();
  await button(transcript(page), /^Edit new\.txt/).waitFor();
});

test('Claude Code’s internal commands are not offered', async () => {
  const { page } = await openWorkbench();
  await composer(page).fill('/');
  const commands = page.getByRole('listbox', { name: 'Commands' });
  await expectText(commands, 'clear');
  expect(await commands.innerText()).not.toContain('__');
});
