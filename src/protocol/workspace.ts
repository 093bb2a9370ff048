import * as z from 'zod';

const changedFileSchema = z.object({
  /** Relative to `root`. */
  path: z.string(),
  oldPath: z.string().optional(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  additions: z.number(),
  deletions: z.number(),
  binary: z.boolean(),
});

export const changesSchema = z.object({
  /** The top of the repository; null for a folder with no git. */
  root: z.string().nullable(),
  /** The commit that files are compared with; null when there is none yet. */
  base: z.string().nullable(),
  branch: z.string().nullable(),
  files: z.array(changedFileSchema),
});

/** `patch` is a unified diff of one file. It is empty for a binary, and when `tooLarge`. */
export const diffSchema = z.object({ patch: z.string(), tooLarge: z.boolean() });

export const folderSchema = z.object({
  path: z.string(),
  parent: z.string().nullable(),
  /** The names of the folders in it. */
  folders: z.array(z.string()),
  trusted: z.boolean(),
  inRepository: z.boolean(),
});

export const searchResultSchema = z.object({
  sessionId: z.string(),
  /** The event that holds the match, or the first of a run of text events. */
  eventId: z.number(),
  role: z.enum(['user', 'agent', 'tool']),
  /** Plain text around the match: what comes before it, the match, and what follows. */
  snippet: z.tuple([z.string(), z.string(), z.string()]),
  at: z.number(),
});

export const rewindSchema = z.object({ files: z.array(z.string()), additions: z.number(), deletions: z.number() });

export type ChangedFile = z.infer<typeof changedFileSchema>;
export type Changes = z.infer<typeof changesSchema>;
export type Diff = z.infer<typeof diffSchema>;
export type Folder = z.infer<typeof folderSchema>;
export type SearchResult = z.infer<typeof searchResultSchema>;
export type Rewind = z.infer<typeof rewindSchema>;
