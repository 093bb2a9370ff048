import { type RefObject, useEffect, useMemo, useRef, useState } from 'react';

const NEAR_END_PX = 6;

/**
 * Keeps a scroller at its end until the reader moves away from it. The virtual list scrolls too, as it learns the
 * sizes of rows, so only a person's input, or a move up while no size changed, counts as leaving.
 */
export function useFollowing(scroller: RefObject<HTMLElement | null>, initially: boolean, canFollow: boolean) {
  const [following, setFollowing] = useState(initially);
  const now = useRef({ following, canFollow, top: 0, height: 0, held: false }).current;
  now.canFollow = canFollow;

  const controls = useMemo(() => {
    const set = (value: boolean) => {
      now.following = value;
      setFollowing(value);
    };
    const measure = () => {
      if (!scroller.current) return;
      const { scrollTop: top, scrollHeight: height, clientHeight } = scroller.current;
      const atEnd = height - top - clientHeight < NEAR_END_PX;
      if (atEnd && (top >= now.top || height < now.height)) set(now.canFollow);
      else if (!atEnd && top < now.top && (now.held || height === now.height)) set(false);
      Object.assign(now, { top, height });
    };
    const keepUp = () => {
      if (now.following) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
      measure();
    };
    const follow = () => {
      set(true);
      keepUp();
    };
    return { measure, keepUp, follow, leave: () => set(false) };
  }, [now, scroller]);

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const sizes = new ResizeObserver(controls.keepUp);
    for (const part of [element, ...element.querySelectorAll('[data-follow]')]) sizes.observe(part);

    const done = new AbortController();
    const options = { signal: done.signal, passive: true };
    const leaveUpwards = () => element.scrollTop > 0 && controls.leave();
    const onKeyDown = (event: KeyboardEvent) => {
      if (/^(ArrowUp|PageUp|Home)$/.test(event.key)) leaveUpwards();
      if (event.target !== element || (event.key !== 'Home' && event.key !== 'End')) return;
      // The browser would glide there, and stop short once rows on the way turn out to have other sizes.
      event.preventDefault();
      element.scrollTo({ top: event.key === 'Home' ? 0 : element.scrollHeight });
    };
    const hold = (held: boolean) => () => Object.assign(now, { held });
    element.addEventListener('scroll', controls.measure, options);
    element.addEventListener('wheel', ({ deltaX, deltaY }) => -deltaY > Math.abs(deltaX) && leaveUpwards(), options);
    element.addEventListener('keydown', onKeyDown, { signal: done.signal });
    for (const type of ['mousedown', 'touchstart']) element.addEventListener(type, hold(true), options);
    for (const type of ['mouseup', 'touchend', 'touchcancel']) addEventListener(type, hold(false), options);
    return () => {
      sizes.disconnect();
      done.abort();
    };
  }, [controls, now, scroller]);

  return { following, ...controls };
}
