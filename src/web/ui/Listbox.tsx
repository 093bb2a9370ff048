import type { LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import { pressed } from './keys.ts';

export interface Option {
  key: string;
  icon: LucideIcon;
  label: ReactNode;
  /** Fainter, after the label. */
  detail?: ReactNode;
  /** At the far end. */
  aside?: ReactNode;
  /** Shown above the first of a run of options that share it. */
  group?: string;
  choose(): void;
}

/** A list that a text field steers: the focus stays in the field. The highlight returns to the top with each `query`. */
export function useListbox(options: Option[], query: string) {
  const id = useId();
  const [highlight, setHighlight] = useState({ query, index: 0 });
  const index = highlight.query === query ? Math.min(highlight.index, options.length - 1) : 0;
  const active = options[index];
  const activeId = active && `${id}-${index}`;
  const moveTo = (next: number) => setHighlight({ query, index: (next + options.length) % options.length });

  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);

  /** Says whether the list took the key. */
  function onKeyDown(event: KeyboardEvent, choosingKeys = ['Enter']): boolean {
    const is = (keys: string) => pressed(event.nativeEvent, keys);
    if (!active) return false;
    if (is('ArrowDown')) moveTo(index + 1);
    else if (is('ArrowUp')) moveTo(index - 1);
    else if (choosingKeys.some(is)) active.choose();
    else return false;
    event.preventDefault();
    return true;
  }

  const fieldProps = {
    'aria-autocomplete': 'list',
    'aria-controls': active && id,
    'aria-activedescendant': activeId,
  } as const;
  return { id, options, index, moveTo, onKeyDown, fieldProps };
}

interface ListboxProps {
  list: ReturnType<typeof useListbox>;
  label: string;
  className: string;
}

export function Listbox({ list: { id, options, index, moveTo }, label, className }: ListboxProps) {
  if (options.length === 0) return null;
  return (
    <div id={id} role="listbox" aria-label={label} className={className} tabIndex={0}>
      {options.map(({ key, icon: Icon, label, detail, aside, group, choose }, place) => [
        group !== options[place - 1]?.group && (
          <div key={`group ${group}`} className="menu-heading" aria-hidden>
            {group}
          </div>
        ),
        // biome-ignore lint/a11y: the field that steers the list holds the focus and takes the keys
        <div
          key={key}
          id={`${id}-${place}`}
          role="option"
          aria-selected={place === index}
          className="menu-item"
          onMouseMove={() => place === index || moveTo(place)}
          onMouseDown={(event) => event.preventDefault()}
          onClick={choose}
        >
          <Icon aria-hidden />
          <span className={detail ? 'truncate' : 'truncate grow'}>{label}</span>
          {detail && <span className="truncate grow field-hint">{detail}</span>}
          {aside}
        </div>,
      ])}
    </div>
  );
}
