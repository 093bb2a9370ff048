import { flushSync } from 'react-dom';
import { address } from '../connection/router.ts';
import { createStore } from '../ui/store.ts';
import { isSinglePane } from '../ui/useMedia.ts';

/** The sidebar of a narrow screen, which covers the page until a person has chosen where to go. */
export const drawerOpen = createStore(false);
export const changesOpen = createStore(false);
export const paletteOpen = createStore(false);

export const isConversationCovered = (): boolean => changesOpen.get() && isSinglePane();

/** Takes effect at once, since what is covered cannot take the focus. */
export function uncoverConversation(): void {
  if (isConversationCovered()) flushSync(() => changesOpen.set(false));
}

address.subscribe(() => {
  drawerOpen.set(false);
  if (isConversationCovered()) changesOpen.set(false);
});
