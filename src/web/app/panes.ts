import { address } from '../connection/router.ts';
import { createStore } from '../ui/store.ts';

/** The sidebar of a narrow screen, which covers the page until a person has chosen where to go. */
export const drawerOpen = createStore(false);
address.subscribe(() => drawerOpen.set(false));

export const changesOpen = createStore(false);
export const paletteOpen = createStore(false);
