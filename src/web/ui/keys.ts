const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

const SIGNS: Record<string, string> = {
  ...(isApple ? { Mod: '⌘', Shift: '⇧', Alt: '⌥' } : { Mod: 'Ctrl' }),
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
};

/** `keys` is like `Mod+Shift+O`, where Mod is Command on Apple's systems and Control elsewhere. */
export const formatKeys = (keys: string): string =>
  keys
    .split('+')
    .map((key) => SIGNS[key] ?? key)
    .join(isApple ? '' : ' ');

export function pressed(event: KeyboardEvent, keys: string): boolean {
  // Safari ends a composition before the Enter that confirms it, and marks that key with the code 229.
  if (event.isComposing || event.keyCode === 229) return false;
  const parts = keys.split('+');
  const key = parts.at(-1) ?? '';
  const [mod, otherMod] = isApple ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.metaKey];
  // Many layouts need Shift to type punctuation.
  const shiftFits = /\W/.test(key) || event.shiftKey === parts.includes('Shift');
  // On a layout for another script, a letter is known by its place. Autofill sends keys with no name.
  const name = /[^ -~]/.test(event.key) ? event.code.replace('Key', '') : event.key;
  return (
    name?.toLowerCase() === key.toLowerCase() &&
    mod === parts.includes('Mod') &&
    event.altKey === parts.includes('Alt') &&
    shiftFits &&
    !otherMod
  );
}
