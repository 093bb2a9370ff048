import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LogWindow } from './log-window.ts';

const PAGE = 5;
const delta = (id) => ({ type: 'text.delta', id, at: 0, text: `${id} ` });
const textOf = (events) => events.map(({ text }) => text).join('');
const shown = (window) => textOf(window.view.get().fold.items);

/** Pages a log as the server does: adjacent text is joined under the id of its last part. */
function pageOf(log, { before = Number.POSITIVE_INFINITY, after }) {
  const rest = log.filter(({ id }) => id < before && id > (after ?? 0));
  const page = after === undefined ? rest.slice(-PAGE) : rest.slice(0, PAGE);
  const edge = after === undefined ? page[0] : page.at(-1);
  return {
    events: page.slice(-1).map((last) => ({ ...last, text: textOf(page) })),
    next: rest.length > PAGE ? edge.id : null,
  };
}

it('shows every word once, however live batches, lost batches and pages interleave', async () => {
  const step = fc.record({ count: fc.integer({ min: 1, max: 8 }), lost: fc.boolean(), older: fc.boolean() });
  const property = fc.asyncProperty(fc.scheduler(), fc.array(step, { maxLength: 12 }), async (scheduler, steps) => {
    const log = [];
    const turn = () => scheduler.schedule(Promise.resolve());
    const window = new LogWindow(async (query) => {
      await turn();
      const page = pageOf(log, query);
      await turn();
      return page;
    });
    const write = async () => {
      for (const { count, lost, older } of steps) {
        await turn();
        const after = log.at(-1)?.id ?? 0;
        const events = Array.from({ length: count }, (_, index) => delta(after + 2 * (index + 1)));
        log.push(...events);
        await turn();
        if (!lost) window.receive(events, after);
        if (older) void window.loadOlder();
      }
      window.receive([], log.at(-1)?.id ?? 0);
    };
    await scheduler.waitFor(Promise.all([window.loadNewer(), write()]));
    await scheduler.waitIdle();
    while (window.view.get().hasOlder) await scheduler.waitFor(window.loadOlder());
    expect(shown(window)).toBe(textOf(log));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

it('opens far back with two pages, and takes live events only once it has been read to the end', async () => {
  const log = Array.from({ length: 30 }, (_, index) => delta(index + 1));
  const window = new LogWindow(async (query) => pageOf(log, query), 10);
  await window.loadNewer();
  log.push(delta(31));
  window.receive(log.slice(-1), 30);
  expect(shown(window)).toBe(textOf(log.slice(4, 14)));

  while (window.view.get().hasNewer) await window.loadNewer();
  log.push(delta(32));
  window.receive(log.slice(-1), 31);
  expect(shown(window)).toBe(textOf(log.slice(4)));
});

it('says why it could not open, and opens when the connection is back', async () => {
  let online = false;
  const window = new LogWindow(async (query) =>
    online ? pageOf([delta(1)], query) : Promise.reject(new Error('offline')),
  );
  await window.loadNewer();
  expect(window.view.get().error).toBe('offline');
  online = true;
  window.receive([], 1);
  await expect.poll(() => window.view.get()).toMatchObject({ opened: true, error: undefined });
});
