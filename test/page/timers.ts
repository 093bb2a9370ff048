/**
 * A page's init script. Timeouts that are set after `timers.hold()` fire at `timers.release()`, which Playwright's clock
 * cannot be told from inside the page, between two steps of one frame.
 */
export function controlTimers() {
  const { setTimeout: set, clearTimeout: clear } = window;
  let held;
  window.setTimeout = (run, ms) => {
    const id = set(held ? () => {} : run, ms);
    held?.set(id, run);
    return id;
  };
  window.clearTimeout = (id) => held?.delete(id) || clear(id);
  window.timers = {
    hold() {
      held = new Map();
    },
    release() {
      const due = [...(held?.values() ?? [])];
      held = undefined;
      for (const run of due) run();
    },
  };
}
