/** Spells out control characters and those that hide or reorder text, so that code reads as it will run. */
export const revealHidden = (text: string): string =>
  text.replace(
    /(?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\u2060]/gu,
    (character) => `⟨U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}⟩`,
  );
