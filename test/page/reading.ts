import { openPage } from './browser.ts';

/** A page on a session, once its transcript has opened. */
export async function readSession(rig, session, options = {}) {
  // A session with no title and no message shows a greeting in place of its transcript.
  await rig.api.updateSession({ sessionId: session.id, title: 'Notes' });
  const page = await openPage(rig, `/sessions/${session.id}`, options);
  const transcript = page.getByRole('region', { name: 'Transcript' });
  await transcript.and(page.locator('[aria-busy=false]')).waitFor();
  return { page, transcript };
}

/** Whether any of it is on the screen, past every box that clips it. */
export const isInView = (locator) =>
  locator.evaluate(
    (element) =>
      new Promise((resolve) => new IntersectionObserver(([entry]) => resolve(entry.isIntersecting)).observe(element)),
  );

/** Waits until a few frames in a row draw the same rows in the same places. */
export const settled = (transcript) =>
  transcript.evaluate(async (element) => {
    for (let last, same = 0; same < 3; ) {
      await new Promise(requestAnimationFrame);
      const now = element.scrollTop + element.innerHTML;
      same = now === last ? same + 1 : 0;
      last = now;
    }
  });
