import { useSyncExternalStore } from 'react';

const narrow = matchMedia('(max-width: 760px)');

function hookFor(media: MediaQueryList): () => boolean {
  const subscribe = (listener: () => void) => {
    media.addEventListener('change', listener);
    return () => media.removeEventListener('change', listener);
  };
  return () => useSyncExternalStore(subscribe, () => media.matches);
}

export const isNarrow = (): boolean => narrow.matches;
export const useIsNarrow = hookFor(narrow);
export const useIsTouch = hookFor(matchMedia('(pointer: coarse)'));
