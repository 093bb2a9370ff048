export { formatCost, formatDuration, formatTime, plural } from '../../protocol/format.ts';

export const formatCount = (count: number): string => count.toLocaleString('en', { notation: 'compact' });

export const baseName = (path: string): string => path.split('/').findLast(Boolean) ?? path;
