import { focusComposer } from '../composer/drafts.ts';
import { currentSession } from '../connection/sessions.ts';
import { pressed } from '../ui/keys.ts';
import { type Command, pageCommands } from './page-commands.tsx';
import { commandsFor } from './session-commands.tsx';

/** A letter that is typed outside any field starts a message. */
const isStrayTyping = ({ key, ctrlKey, metaKey, target }: KeyboardEvent) =>
  /^\S$/u.test(key) &&
  !ctrlKey &&
  !metaKey &&
  !(target instanceof Element && target.matches('input, textarea, select'));

export function listenForShortcuts(): void {
  // A dialog or a menu keeps its keys, Escape above all. It may have closed by the time that the key has bubbled up.
  let overlayWasOpen = false;
  const noteOverlay = () => {
    overlayWasOpen = !!document.querySelector('[role=dialog][data-open], [role=menu][data-open]');
  };
  addEventListener('keydown', noteOverlay, { capture: true });

  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || overlayWasOpen || (event.repeat && event.key === 'Escape')) return;
    const session = currentSession();
    const commands: Command[] = [...Object.values(pageCommands), ...(session ? commandsFor(session) : [])];
    const command = commands.find(({ keys }) => keys && pressed(event, keys));
    if (command) {
      event.preventDefault();
      command.run();
    } else if (isStrayTyping(event)) focusComposer();
  });
}
