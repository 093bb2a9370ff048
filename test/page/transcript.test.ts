import { describe, expect, test } from 'vitest';
import { bash, blockUntil, script, shell, startServerRig, subagent } from '../rig.ts';
import { accessibilityFaults } from './browser.ts';
import { extendLog, turns } from './long-log.ts';
import { isInView, readSession, settled } from './reading.ts';
import { controlTimers } from './timers.ts';
import { send } from './workbench.ts';

async function start(options = {}, settings = {}) {
  const rig = await startServerRig();
  const session = await rig.open(settings);
  return { rig, session, ...(await readSession(rig, session, options)) };
}

test('streams Markdown with coloured code that can be copied', async () => {
  const { rig, session, page, transcript } = await start({ permissions: ['clipboard-read', 'clipboard-write'] });
  const say = '## Plan\n\n| a | b |\n| - | - |\n| 1 | 2 &amp; 3 |\n\n- [x] done\n\n```ts\nconst answer = 42;';
  await session.send(script({ think: 'Let me see.', say, gate: 'rest' }));

  await transcript.getByRole('heading', { name: 'Plan' }).waitFor();
  await transcript.getByRole('cell', { name: '2 & 3' }).waitFor();
  await transcript.locator('pre span[style*=keyword]', { hasText: 'const' }).waitFor();
  rig.model.open('rest');
  await transcript.getByRole('button', { name: 'Copy reply' }).waitFor();
  await transcript.getByRole('button', { name: 'Copy code' }).click();
  await expect.poll(() => page.evaluate('navigator.clipboard.readText()')).toBe('const answer = 42;');
  await transcript.getByRole('button', { name: /^Thought/, expanded: false }).click();
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('a long block of code keeps its lines, on the screen and in a selection', async () => {
  const { session, page, transcript } = await start();
  const lines = Array.from({ length: 160 }, (_, n) => (n % 49 === 0 && n > 0 ? '' : `  call(${n});`));
  lines[70] = `  call(${'"a long line", '.repeat(200)});`;
  await session.ask(script({ say: `\`\`\`ts\n${lines.join('\n')}\n\`\`\`` }));

  const code = transcript.locator('pre code');
  await code.locator('span[style]').last().waitFor();
  const heightInLines = (block) => block.offsetHeight / Number.parseFloat(getComputedStyle(block).lineHeight);
  expect(await code.evaluate(heightInLines)).toBeCloseTo(160, 0);
  await code.selectText();
  expect(await page.evaluate('String(getSelection())')).toBe(lines.join('\n'));
});

test('fetches and runs nothing in a reply, and shows terminal escapes only as colours', async () => {
  const { rig, session, page, transcript } = await start();
  const asked = [];
  page.on('request', (request) => request.url().includes('leak') && asked.push(request.url()));
  const say = [
    `![chart](${rig.url}/leak.png)`,
    '<img src="/leak" onerror="window.ran = 1"><script>window.ran = 1</script>',
    'Inline <b onclick="window.ran = 1">tag</b>, [one](javascript:window.ran=1), [two](jav&#97;script:window.ran=1)',
    '<javascript:window.ran=1> [three](data:text/html,x) [four](/leak)',
  ].join('\n\n');
  const print = String.raw`printf '\033]0;title\007\033[2J10%%\r\033[31mred\033[0m <i>plain</i>'`;
  await session.ask(script(bash(print, { description: 'Print' }), { say }));

  await transcript.getByText('<script>window.ran = 1</script>').waitFor();
  await transcript.getByRole('button', { name: /^Print/ }).click();
  expect(await transcript.locator('.ansi').textContent()).toBe('red <i>plain</i>');
  expect(await transcript.locator('.ansi [style*=red]').textContent()).toBe('red');
  expect(await transcript.getByRole('link').allTextContents()).toEqual(['Image: chart']);
  expect(await transcript.locator('img, script, b, i').count()).toBe(0);
  expect([await page.evaluate('window.ran'), asked]).toEqual([undefined, []]);
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('shows an edit as a diff, and a change of settings in its place', async () => {
  const { rig, session, page, transcript } = await start({}, { permissionMode: 'acceptEdits' });
  const file_path = rig.path('a.ts');
  const create = { tool: 'Write', input: { file_path, content: 'let a = 1;\nlet b = 2;\n' } };
  const edit = { tool: 'Edit', input: { file_path, old_string: 'let b = 2;', new_string: 'let b = 3;' } };
  await session.ask(script(create, edit));
  await rig.api.changeSettings({ sessionId: session.id, settings: { model: 'haiku' } });

  await transcript.getByRole('button', { name: /Edit a\.ts \+1 −1/ }).click();
  expect(await transcript.locator('.diff-line').allTextContents()).toEqual(['-let b = 2;', '+let b = 3;']);
  await transcript.getByText('Model set to haiku').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('keeps a question with its answer, in place of the call that asked it', async () => {
  const { rig, session, transcript } = await start();
  const options = ['Green', 'Black'].map((label) => ({ label, description: label }));
  const questions = [{ question: 'Which tea?', header: 'Tea', multiSelect: false, options }];
  await session.send(script({ tool: 'AskUserQuestion', input: { questions } }));
  const [request] = (await session.until(({ requests }) => requests.length)).requests;
  const answers = { [request.questions[0].id]: ['Green'] };
  await rig.api.answerRequest({ sessionId: session.id, requestId: request.id, decision: 'allow', answers });
  await transcript.getByText('DONE', { exact: true }).waitFor();
  expect(await transcript.getByRole('definition').textContent()).toBe('Green');
  expect(await transcript.getByText('AskUserQuestion').count()).toBe(0);
});

test('shows a steered message at once, and only once', async () => {
  const { rig, session, transcript } = await start();
  await session.send(script({ say: 'Busy', gate: 'go' }));
  await transcript.getByText('Busy').waitFor();
  await session.send('One more thing', { delivery: 'steer' });
  await transcript.getByText('You: One more thing').waitFor();
  rig.model.open('go');
  await transcript.getByText(/^ECHO.*One more thing/).waitFor();
  expect(await transcript.getByText('You: One more thing').count()).toBe(1);
});

test('shows attached pictures and files', async () => {
  const { rig, session, page, transcript } = await start();
  const attach = (name, mediaType, bytes) =>
    rig.api.addAttachment({ sessionId: session.id, name, mediaType, data: bytes.toString('base64') });
  const attachments = [
    await attach('shot.png', 'image/png', await page.screenshot()),
    await attach('logo.svg', 'image/svg+xml', Buffer.from('<svg/>')),
  ];
  await rig.api.sendMessage({ sessionId: session.id, text: 'Look', attachments });
  await transcript.getByText(/^ECHO/).waitFor();
  await expect.poll(() => transcript.getByAltText('shot.png').evaluate((image) => image.naturalWidth)).toBe(1280);
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    transcript.getByText('logo.svg', { exact: true }).click(),
  ]);
  expect(saved.suggestedFilename()).toBe('logo.svg');
});

describe('background work', () => {
  test('marks where a task began, how it ended and the turn that it woke, and keeps its output', async () => {
    const { rig, session, page, transcript } = await start();
    await session.ask(script(shell(`${blockUntil('go')}; echo all-green`, 'Run the tests')));
    await transcript.getByRole('button', { name: 'Run the tests Running in background' }).waitFor();
    rig.touch('go');
    await transcript.getByText('WOKE completed').waitFor();
    await transcript.getByRole('button', { name: 'Run the tests Finished', exact: true }).waitFor();
    await transcript.getByRole('button', { name: 'Woken by Run the tests' }).click();
    expect(await transcript.locator('.ansi').textContent()).toContain('all-green');
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test('says who stopped each task', async () => {
    const { rig, session, transcript } = await start();
    await session.ask(
      script(shell(`echo kept; ${blockUntil('never')}`, 'First'), shell(blockUntil('never'), 'Second')),
    );
    const [first, second] = (await session.state()).tasks;
    await session.ask(script({ tool: 'TaskStop', input: { task_id: first.id } }));
    await rig.api.stopTask({ sessionId: session.id, taskId: second.id });

    await transcript.getByRole('button', { name: 'Second Stopped by you' }).first().waitFor();
    await transcript.getByRole('button', { name: 'First Stopped by the agent, not by you' }).first().click();
    expect(await transcript.locator('.ansi').textContent()).toContain('kept');
  });

  test('moves a running command to the background', async () => {
    const { session, transcript } = await start();
    await session.send(script(bash(blockUntil('never'), { description: 'Serve' })));
    await transcript.getByRole('button', { name: 'Move to background' }).click();
    await transcript.getByRole('button', { name: 'Serve Running in background' }).waitFor();
    expect((await session.state()).tasks).toMatchObject([{ title: 'Serve' }]);
  });

  test('nests the live steps of a subagent', async () => {
    const { rig, session, page, transcript } = await start();
    await session.ask(script(subagent(bash(blockUntil('go'), { description: 'Inner step' }), { say: 'My report' })));
    const step = transcript.getByRole('button', { name: /Inner step/ });
    expect(await step.count()).toBe(0);
    await transcript.getByRole('button', { name: 'a subagent Running in background' }).click();
    await step.getByRole('img', { name: 'Running' }).waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    rig.touch('go');
    await transcript.getByText('My report').waitFor();
    expect(await step.getByRole('img', { name: 'Running' }).count()).toBe(0);
  });
});

test('follows the end until the reader scrolls up, and again when asked', async () => {
  const { session, rig, page, transcript } = await start();
  const paragraphs = (name) => Array.from({ length: 60 }, (_, n) => `${name} ${n}.`).join('\n\n');
  await session.send(
    script({ say: paragraphs('First'), gate: 'more', ...bash('true') }, { say: paragraphs('Second') }),
  );
  await expect.poll(() => isInView(transcript.getByText('First 59.'))).toBe(true);

  await transcript.hover();
  await page.mouse.wheel(0, -300);
  await expect.poll(() => isInView(transcript.getByText('First 59.'))).toBe(false);
  rig.model.open('more');
  await transcript.getByText('Working').waitFor({ state: 'detached' });
  expect(await isInView(transcript.getByText('First 45.'))).toBe(true);

  // Only a message that is sent from this tab brings the reader down.
  await session.ask('from a script');
  await page.getByRole('button', { name: 'Stop reply' }).waitFor({ state: 'detached' });
  expect(await isInView(transcript.getByText('First 45.'))).toBe(true);

  await page.getByRole('button', { name: 'Latest' }).click();
  await expect.poll(() => isInView(transcript.getByText('ECHO from a script'))).toBe(true);
  await transcript.press('Home');
  await page.getByRole('button', { name: 'Latest' }).waitFor();
  await send(page, 'from here');
  await expect.poll(() => isInView(transcript.getByText('ECHO from here'))).toBe(true);
});

test('has the whole answer, once, after the server was killed in the middle of it', async () => {
  const { rig, session, transcript } = await start();
  await session.send(script({ say: 'Before.', gate: 'go', ...bash('touch ran') }, { say: 'After.' }));
  await transcript.getByText('Before.').waitFor();
  await rig.kill();
  rig.model.open('go');
  await expect.poll(() => rig.exists('ran')).toBe(true);
  await rig.start();
  await transcript.getByText('After.').waitFor();
  expect(await transcript.locator('.markdown').allTextContents()).toEqual(['Before.', 'After.']);
});

describe('a long session', () => {
  async function long(events = turns(10_000)) {
    const rig = await startServerRig();
    const session = await rig.open();
    await extendLog(rig, session.id, events);
    const { page, transcript } = await readSession(rig, session);
    const pagesRead = () =>
      page.evaluate(() => performance.getEntriesByType('resource').filter(({ name }) => name.includes('/log')).length);
    return { page, transcript, pagesRead };
  }

  test('opens at the last of 10,000 turns, with one page read', async () => {
    const { transcript, pagesRead } = await long();
    await expect.poll(() => isInView(transcript.getByText('Answer 9999.'))).toBe(true);
    expect(await pagesRead()).toBe(1);
  });

  test.each([
    { when: 'while the reader is scrolling', scrollEnds: false },
    { when: 'just as scrolling ends', scrollEnds: true },
  ])('adds earlier turns $when without moving what is being read', async ({ scrollEnds }) => {
    const { page, transcript } = await long();
    await page.addInitScript(controlTimers);
    await page.reload();
    await expect.poll(() => isInView(transcript.getByText('Answer 9999.'))).toBe(true);

    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    await page.route('**/log?*before=*', (route) => released.then(() => route.continue()));
    await page.evaluate(() => timers.hold());
    await transcript.press('Home');
    await expect.poll(() => transcript.evaluate(({ scrollTop }) => scrollTop)).toBe(0);
    await settled(transcript);
    const topmost = transcript.getByText(/^You: Question/).first();
    await expect.poll(async () => (await isInView(topmost)) && (await topmost.isVisible())).toBe(true);
    const first = transcript.getByText(await topmost.textContent());
    const { y } = await first.boundingBox();

    // A timer tells the list that scrolling has ended. Here it is due after rows are added and before they are measured.
    if (scrollEnds) {
      await transcript.evaluate((element) => {
        const changes = new MutationObserver(() => element.scrollTop > 0 && timers.release());
        changes.observe(element, { subtree: true, childList: true });
      });
    }
    release();
    await expect.poll(() => transcript.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(1000);
    await settled(transcript);
    expect(Math.abs((await first.boundingBox()).y - y)).toBeLessThan(2);
  });

  test('lands on a search match near its start without loading what lies between', async () => {
    const { page, transcript, pagesRead } = await long();
    await page.keyboard.press('Control+k');
    await page.getByRole('textbox', { name: 'Search' }).fill('"Answer 123."');
    await page.getByRole('option', { name: /Answer 123\./ }).waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.getByRole('option', { name: /Answer 123\./ }).click();

    await expect.poll(() => isInView(transcript.getByText('Answer 123.'))).toBe(true);
    await expect
      .poll(() => page.evaluate(() => [...(CSS.highlights.get('match') ?? [])].join()))
      .toContain('Answer 123');
    expect(await pagesRead()).toBe(3);
    await page.getByRole('button', { name: 'Latest' }).click();
    await expect.poll(() => isInView(transcript.getByText('Answer 9999.'))).toBe(true);
  });

  test('draws a 10 MB output only when it is opened, and then only its end', async () => {
    const tool = { id: 'big', name: 'Bash', kind: 'command', title: 'Dump', command: 'cat big' };
    const result = { failed: false, output: `${'x'.repeat(10_000_000)} the end` };
    const { transcript } = await long([
      ...turns(1),
      { type: 'tool.started', tool },
      { type: 'tool.ended', toolId: 'big', result },
    ]);
    const row = transcript.getByRole('button', { name: /^Dump/ });
    await row.waitFor();
    expect(await transcript.getByText('the end').count()).toBe(0);
    await row.click();
    expect(await transcript.getByText('the end').textContent()).toHaveLength(20_000);
  });
});
