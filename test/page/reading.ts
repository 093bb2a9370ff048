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
