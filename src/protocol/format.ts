export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Its two largest units: `42s`, `3m 07s`, `2h 05m`, `1d 4h`. */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const rest = (count: number) => String(count % 60).padStart(2, '0');
  if (minutes === 0) return `${seconds}s`;
  if (hours === 0) return `${minutes}m ${rest(seconds)}s`;
  return hours < 24 ? `${hours}h ${rest(minutes)}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

/** The time of day, with the date unless that is today. */
export function formatTime(at: number): string {
  const date = new Date(at);
  const day = date.toDateString() === new Date().toDateString() ? {} : ({ month: 'short', day: 'numeric' } as const);
  return date.toLocaleString(undefined, { ...day, hour: 'numeric', minute: '2-digit' });
}

export const formatCost = (usd: number): string => (usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`);

/** One word of a shell command, whatever it holds. */
export const shellWord = (word: string): string => (/^[\w@%+:,./-]+$/.test(word) ? word : shellQuoted(word));

/** One word for a POSIX shell, always in quotes. */
export const shellQuoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
