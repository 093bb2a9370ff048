const MIB = 1024 * 1024;

/** Set far above real use. Past one, Holdfast refuses at once and leaves the session as it was. */
export const LIMITS = {
  /** UTF-8 bytes of one message's text. */
  messageBytes: 16 * MIB,
  attachmentBytes: 24 * MIB,
  attachmentsPerMessage: 20,
  requestBodyBytes: 64 * MIB,
  /** One line of an agent's output. A longer one is skipped, with a notice. */
  frameBytes: 64 * MIB,
  queuedMessages: 100,
  /** Levels of objects and arrays in a setting or a tool's input. */
  nesting: 64,
  /** The tail of a task's output that is served, and kept after it ends. */
  taskOutputBytes: MIB,
  /** Characters of a waiting message that a session's state carries. */
  messagePreview: 2000,
} as const;

export function nestsTooDeep(value: unknown, levelsLeft: number = LIMITS.nesting): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((child) => nestsTooDeep(child, levelsLeft - 1));
}
