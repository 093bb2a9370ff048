import { MARKER_VARIABLE } from '../process/marker.ts';

export const isAgent = (): boolean => process.env[MARKER_VARIABLE] !== undefined;
