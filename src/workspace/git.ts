import { type ExecFileException, execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { HoldfastError } from '../protocol/errors.ts';

export interface GitOptions {
  input?: Buffer;
  /** An index file to use in place of the repository's own. */
  index?: string;
  /** More output than this is `too_large`. */
  maxBytes?: number;
  /** 0 for a command that must not be cut short. */
  timeoutMs?: number;
}

export type Config = [key: string, value: string][];

const FIXED: Config = [
  // An agent can write a repository's configuration, so nothing that it names may run.
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', '/dev/null'],
  ['log.showSignature', 'false'],
  // A split index keeps part of even a scratch index in the repository.
  ['core.splitIndex', 'false'],
  // A file that was only touched is no change, and a huge one is a binary.
  ['diff.autoRefreshIndex', 'true'],
  ['core.bigFileThreshold', '32m'],
  ['core.quotePath', 'false'],
  ['diff.suppressBlankEmpty', 'false'],
];

const USER_CONFIG = ['GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM'];

function environment(index: string | undefined): NodeJS.ProcessEnv {
  // A server started from a git hook or alias inherits variables that point at another repository.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith('GIT_') || USER_CONFIG.includes(name),
  );
  return {
    ...Object.fromEntries(inherited),
    GIT_INDEX_FILE: index,
    GIT_OPTIONAL_LOCKS: '0',
    // A partial clone would fetch what it lacks, through a transport that the repository names.
    GIT_ALLOW_PROTOCOL: '',
    LC_ALL: 'C',
  };
}

/** Git ran, and said no. */
export class GitRefusal extends HoldfastError {
  constructor(command: string | undefined, stderr: Buffer) {
    super('conflict', `git ${command} failed: ${stderr.toString().trim().slice(-2000)}`);
  }
}

export const isGitMissing = (error: unknown): boolean => error instanceof HoldfastError && error.code === 'unsupported';

/** The system's git, in one folder. */
export class Git {
  readonly cwd: string;
  readonly #config: Config;

  constructor(cwd: string, config: Config = []) {
    this.cwd = cwd;
    this.#config = config;
  }

  bytes(args: string[], options: GitOptions = {}): Promise<Buffer> {
    const { input, index, maxBytes: maxBuffer = 64 * 1024 * 1024, timeoutMs: timeout = 60_000 } = options;
    const env = environment(index);
    const overrides = [...FIXED, ...this.#config].flatMap(([key, value]) => ['-c', `${key}=${value}`]);
    return new Promise((resolve, reject) => {
      const settings = { cwd: this.cwd, env, maxBuffer, timeout, encoding: 'buffer' } as const;
      const child = execFile('git', [...overrides, ...args], settings, (error, stdout, stderr) =>
        error ? reject(this.#failure(args[0], error, stderr)) : resolve(stdout),
      );
      // A git that stops reading says why in its exit.
      child.stdin?.on('error', () => {}).end(input);
    });
  }

  /** Its output, less the final newline. */
  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '');
  }

  /** Its output, which ends each item with `terminator`. */
  async list(args: string[], terminator: '\0' | '\n', options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString().split(terminator).slice(0, -1);
  }

  /** For a question that git answers with a failure when there is no such thing. */
  async ask(args: string[]): Promise<string | null> {
    try {
      return await this.text(args);
    } catch (error) {
      if (error instanceof GitRefusal || isGitMissing(error)) return null;
      throw error;
    }
  }

  #failure(command: string | undefined, error: ExecFileException, stderr: Buffer): Error {
    if (error.code === 'ENOENT') {
      return existsSync(this.cwd)
        ? new HoldfastError('unsupported', 'git is not installed, or is not on the PATH of the server')
        : new HoldfastError('folder_missing', `The folder ${this.cwd} does not exist`);
    }
    if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER' || error.killed) {
      return new HoldfastError('too_large', `${this.cwd} holds too much for git ${command}; ignore generated files`);
    }
    return typeof error.code === 'number' ? new GitRefusal(command, stderr) : error;
  }
}
