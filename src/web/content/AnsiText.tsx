import type Anser from 'anser';
import { type CSSProperties, memo } from 'react';
import { coloredRuns } from './ansi.ts';
import './content.css';

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

/** Entries 16 to 255 of a terminal's palette: a cube of colours, then greys. */
function paletteColor(index: number): string {
  if (index >= 232) return `hsl(0 0% ${(index - 231) * 4}%)`;
  return `rgb(${[36, 6, 1].map((step) => CUBE_LEVELS[Math.floor((index - 16) / step) % 6])})`;
}

/** A colour that a program chose keeps its hue, and takes a lightness that reads well in this theme. */
function cssColor(name: string | null, exact: string | null): string | undefined {
  if (!name) return undefined;
  const index = /^ansi-palette-(\d+)$/.exec(name)?.[1];
  const chosen = index ? paletteColor(Number(index)) : name === 'ansi-truecolor' && `rgb(${exact})`;
  if (!chosen) return `var(--${name.replace('bright-', '')})`;
  return `light-dark(oklch(from ${chosen} 0.46 c h), oklch(from ${chosen} 0.8 c h))`;
}

function styleOf({ fg, bg, fg_truecolor, bg_truecolor }: Anser.AnserJsonEntry): CSSProperties {
  const background = cssColor(bg, bg_truecolor);
  if (background) return { background: `color-mix(in srgb, ${background} 22%, transparent)`, color: 'var(--text)' };
  return { color: cssColor(fg, fg_truecolor) };
}

/** What a program printed, in its colours. Every other terminal escape is dropped. */
export const AnsiText = memo(function AnsiText({ text }: { text: string }) {
  return (
    <span className="ansi">
      {coloredRuns(text).map((run, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a run is known by its position
        <span key={index} data-style={run.decorations.join(' ') || undefined} style={styleOf(run)}>
          {run.content}
        </span>
      ))}
    </span>
  );
});
