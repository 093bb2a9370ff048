import { isConversationCovered } from '../app/panes.ts';
import { COMPOSER_ID, focusComposer } from '../composer/drafts.ts';
import { currentSession } from '../connection/sessions.ts';
import { pressed } from '../ui/keys.ts';
import { type Command, pageCommands } from './page-commands.tsx';
import { commandsFor } from './session-commands.tsx';

const isField = (target: EventTarget | null): target is Element =>
  target instanceof Element && target.matches('input, textarea, select');

/** Typing or pasting outside any field starts a message. */
const isStrayTyping = (event: KeyboardEvent) =>
  !isField(event.target) && (pressed(event, 'Mod+V') || (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey));

/** In another field, or over changes that cover the reply, a person means to back out and not to stop it. */
const isBackingOut = (event: KeyboardEvent) =>
  pressed(event, 'Escape') && (isConversationCovered() || (isField(event.target) && event.target.id !== COMPOSER_ID));

export function listenForShortcuts(): void {
  // A dialog or a menu keeps its keys, Escape above all. It may have closed by the time that the key has bubbled up.
  let overlayWasOpen = false;
  const noteOverlay = () => {
    overlayWasOpen = !!document.querySelector('[role=dialog][data-open], [role=menu][data-open]');
  };
  addEventListener('keydown', noteOverlay, { capture: true });

  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || overlayWasOpen || (event.repeat && event.key === 'Escape')) return;
    if (isBackingOut(event)) return focusComposer();
    const session = currentSession();
    const commands: Command[] = [...Object.values(pageCommands), ...(session ? commandsFor(session) : [])];
    const command = commands.find(({ keys }) => keys && pressed(event, keys));
    if (command) {
      event.preventDefault();
      command.run();
    } else if (isStrayTyping(event)) focusComposer();
  });
}
