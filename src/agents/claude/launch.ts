import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { HoldfastError } from '../../protocol/errors.ts';
import type { Environment, Launch, LaunchContext } from '../adapter.ts';
import { findProgram } from '../find-program.ts';

const SDK = '@anthropic-ai/claude-agent-sdk';
/** What Claude Code records as the program that started it. */
export const ENTRYPOINT = 'sdk-ts';
/** The longest that a timer can wait: 23 days. */
export const NO_TIMEOUT_MS = 2_000_000_000;
/** Claude Code refuses a budget of nothing. */
const SMALLEST_BUDGET_USD = 1e-6;

const STREAMING = [
  '--output-format=stream-json',
  '--input-format=stream-json',
  '--verbose',
  '--include-partial-messages',
  '--permission-prompt-tool=stdio',
  '--thinking-display=summarized',
];

/** Set by a Claude Code for its own commands. A Holdfast started by one must not pass them to another. */
const OF_ANOTHER_SESSION =
  /^(CLAUDECODE|CLAUDE_PID|CLAUDE_EFFORT|CLAUDE_CODE_(SESSION_\w+|CHILD_SESSION|SSE_PORT|MESSAGING_\w+))$/;

/** By default, the binary that ships with the pinned SDK. */
export function findClaude(path: string | undefined, env: Environment): string {
  const install = 'Give the path of a Claude Code binary with --claude-path, or leave that out to use the bundled one.';
  if (path) return findProgram({ name: 'Claude Code', command: path, install }, env);
  const usesMusl =
    existsSync('/lib') && readdirSync('/lib').some((name) => name.startsWith('ld-musl')) && !existsSync('/lib64');
  const bundled = `${SDK}-${process.platform}-${process.arch}${usesMusl ? '-musl' : ''}`;
  try {
    return createRequire(createRequire(import.meta.url).resolve(SDK)).resolve(`${bundled}/claude`);
  } catch (cause) {
    const advice = 'Install Holdfast again without --omit=optional, or give the path of a binary with --claude-path.';
    throw new HoldfastError('agent_not_installed', `Claude Code was not found in the package ${bundled}. ${advice}`, {
      cause,
    });
  }
}

export function launchOf(path: string | undefined, context: LaunchContext): Launch {
  const inherited = Object.entries(context.env).filter(([name]) => !OF_ANOTHER_SESSION.test(name));
  const env = {
    // Claude Code would end a background command after 30 minutes, or when memory is short. The user's own values win.
    BASH_DEFAULT_BACKGROUND_TIMEOUT_MS: String(NO_TIMEOUT_MS),
    BASH_MAX_TIMEOUT_MS: String(NO_TIMEOUT_MS),
    CLAUDE_CODE_DISABLE_BG_SHELL_PRESSURE_REAP: '1',
    CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING: 'true',
    // Each turn is on disk before its end is reported, so a crash cannot take it from the conversation.
    CLAUDE_CODE_EAGER_FLUSH: '1',
    ...Object.fromEntries(inherited),
    CLAUDE_CODE_ENTRYPOINT: ENTRYPOINT,
  };
  return { command: findClaude(path, context.env), args: [...STREAMING, ...optionsOf(context)], env };
}

function optionsOf({ settings, conversation, spentUsd, dataDir, probe }: LaunchContext): string[] {
  if (probe) return ['--strict-mcp-config', '--no-session-persistence', '--settings={"disableAllHooks":true}'];
  const { model, permissionMode, sandbox, spendingLimit, extraArgs = [] } = settings;
  // In a rule, `//` starts an absolute path, and the rest is a pattern.
  const dataPattern = `/${dataDir.replaceAll(/[\\*?[\]()]/g, '\\$&')}/**`;
  const sandboxSettings = typeof sandbox === 'boolean' ? { enabled: sandbox } : sandbox;
  return [
    `--disallowedTools=Read(${dataPattern})`,
    `--disallowedTools=Edit(${dataPattern})`,
    conversation && `--resume=${conversation}`,
    model && `--model=${model}`,
    permissionMode && `--permission-mode=${permissionMode}`,
    permissionMode === 'bypassPermissions' && '--allow-dangerously-skip-permissions',
    spendingLimit !== undefined &&
      `--max-budget-usd=${Math.max(SMALLEST_BUDGET_USD, spendingLimit - spentUsd).toFixed(6)}`,
    // A sandbox that was asked for and cannot start must stop the agent, not be skipped.
    typeof sandboxSettings === 'object' &&
      `--settings=${JSON.stringify({ sandbox: { failIfUnavailable: true, ...sandboxSettings } })}`,
    ...extraArgs,
  ].filter((option) => typeof option === 'string');
}
