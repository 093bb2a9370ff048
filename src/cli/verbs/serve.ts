import { type Command, Option } from 'commander';
import { HoldfastError } from '../../protocol/errors.ts';
import { plural } from '../../protocol/format.ts';
import type { RunningServer } from '../../server/server.ts';
import type { StartReport } from '../background.ts';
import { absolute, dataDirOf } from '../data-dir.ts';
import { refuseAgent } from '../guard.ts';
import { addressOf, openPage } from '../page.ts';
import { count, port, repeated, seconds } from '../parsers.ts';

interface Options {
  port?: number;
  idleTimeout?: number;
  maxAgents?: number;
  claudePath?: string;
  allowOrigin?: string[];
  open: boolean;
  background?: boolean;
}

export function register(program: Command): void {
  program
    .command('serve')
    .description('run the server in the foreground')
    .option('--port <number>', 'the port on 127.0.0.1; 0 picks a free one (default: the last one, or 4653)', port)
    .option('--idle-timeout <seconds>', 'how long an idle session keeps its process (default: 600)', seconds)
    .option('--max-agents <number>', 'how many agents may run at once (default: by memory)', count)
    .option('--claude-path <path>', 'a Claude Code to run in place of the built-in one', programPath)
    .option('--allow-origin <origin>', 'another address at which the page may be opened; may be repeated', repeated)
    .option('--no-open', 'open no browser')
    .addOption(new Option('--background').hideHelp())
    .action((options: Options, command: Command) =>
      (options.background ? serveInBackground : serveInForeground)(dataDirOf(command), options),
    );
}

const programPath = (text: string) => (text.includes('/') ? absolute(text) : text);

async function serveInForeground(dataDir: string, options: Options): Promise<void> {
  if (options.allowOrigin || options.claudePath) refuseAgent('give the server --allow-origin or --claude-path');
  const server = await start(dataDir, options);
  // A closed terminal or pipe must not cut short the serving, or the orderly stop.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners('error').on('error', () => {});
  console.log(`Holdfast is at ${addressOf(server)}`);
  if (options.open) await openPage(server.url, server.api);
  await reportStop(server);
}

async function serveInBackground(dataDir: string, options: Options): Promise<void> {
  const { writeLog } = await import('../server-log.ts');
  for (const level of ['log', 'warn', 'error'] as const) console[level] = (...parts) => writeLog(dataDir, ...parts);
  const report = (outcome: StartReport) => process.send?.(outcome, undefined, undefined, () => {});
  const server = await start(dataDir, options).catch((cause) => void report({ error: HoldfastError.from(cause) }));
  if (!server) return;
  console.log(`Holdfast is at ${server.url}`);
  report({});
  await reportStop(server);
}

async function start(dataDir: string, options: Options): Promise<RunningServer> {
  const { port, idleTimeout, maxAgents, claudePath, allowOrigin = [] } = options;
  const { startServer } = await import('../../server/server.ts');
  const flags = Object.entries({ 'idle-timeout': idleTimeout, 'max-agents': maxAgents, 'claude-path': claudePath })
    .concat(allowOrigin.map((origin) => ['allow-origin', origin]))
    .flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));
  const idleTimeoutMs = idleTimeout && idleTimeout * 1000;
  const allowedOrigins = allowOrigin;
  const server = await startServer({ dataDir, port, idleTimeoutMs, maxAgents, claudePath, allowedOrigins, flags });
  // `stopped` carries any failure.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => server.stop().catch(() => {}));
  return server;
}

async function reportStop(server: RunningServer): Promise<void> {
  const { agentsLeft } = await server.stopped;
  const left = `It left ${plural(agentsLeft, 'working agent')} running`;
  const next = agentsLeft > 0 ? ', for the next server to attach to. `holdfast down` ends them.' : '.';
  console.log(`Holdfast has stopped. ${left}${next}`);
}
