import { useSyncExternalStore } from 'react';

const narrow = matchMedia('(max-width: 760px)');

function hookFor(media: MediaQueryList): () => boolean {
  const subscribe = (listener: () => void) => {
    media.addEventListener('change', listener);
    return () => media.removeEventListener('change', listener);
  };
  return () => useSyncExternalStore(subscribe, () => media.matches);
}

/** Where `session.css` has no room for a side pane beside the conversation. */
export const isSinglePane = (): boolean => matchMedia('(max-width: 1100px)').matches;
export const isNarrow = (): boolean => narrow.matches;
export const useIsNarrow = hookFor(narrow);
export const useIsTouch = hookFor(matchMedia('(pointer: coarse)'));
