import type { Task } from './tasks.ts';

/** Each code's HTTP status, and whether a person must act before the same call can succeed. */
export const ERROR_CODES = {
  invalid_request: [400, true],
  unauthorized: [401, true],
  forbidden: [403, true],
  not_found: [404, true],
  already_answered: [409, true],
  conflict: [409, true],
  folder_not_trusted: [409, true],
  folder_missing: [409, true],
  restart_would_stop_background_work: [409, true],
  settings_refused: [409, true],
  unsupported: [409, true],
  would_lose_work: [409, true],
  not_logged_in: [409, true],
  spending_limit: [409, true],
  data_folder_in_use: [409, true],
  too_large: [413, true],
  usage_limit: [429, false],
  queue_full: [429, false],
  internal: [500, false],
  agent_failed: [502, false],
  stop_failed: [502, false],
  version_mismatch: [502, true],
  agent_not_installed: [503, true],
  at_capacity: [503, false],
  unreachable: [503, false],
  agent_timeout: [504, false],
  storage_failed: [507, true],
} as const satisfies Record<string, readonly [status: number, needsPerson: boolean]>;

export type ErrorCode = keyof typeof ERROR_CODES;

/** What became of a failed send. `not_sent` is safe to send again; after `unknown`, send again with the same id. */
export type Delivery = 'not_sent' | 'unknown';

interface ErrorDetails {
  delivery?: Delivery;
  /** The work that the error is about. */
  tasks?: Task[];
}

export interface ErrorBody extends ErrorDetails {
  code: ErrorCode;
  message: string;
}

export class HoldfastError extends Error {
  override readonly name = 'HoldfastError';
  readonly code: ErrorCode;
  readonly delivery?: Delivery;
  readonly tasks?: Task[];

  constructor(code: ErrorCode, message: string, details: ErrorDetails & ErrorOptions = {}) {
    super(message, details);
    this.code = code;
    this.delivery = details.delivery;
    this.tasks = details.tasks;
  }

  static from(cause: unknown): HoldfastError {
    return cause instanceof HoldfastError ? cause : new HoldfastError('internal', messageOf(cause), { cause });
  }

  /** False when simply trying again later may succeed. */
  get needsPerson(): boolean {
    return ERROR_CODES[this.code][1];
  }

  /** The same error as that of a failed send. A delivery that it already states stands. */
  withDelivery(delivery: Delivery): HoldfastError {
    if (this.delivery) return this;
    return new HoldfastError(this.code, this.message, { delivery, tasks: this.tasks, cause: this.cause });
  }

  toJSON(): ErrorBody {
    return { code: this.code, message: this.message, delivery: this.delivery, tasks: this.tasks };
  }
}

export const messageOf = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause));
