#!/usr/bin/env node
import { Command } from 'commander';
import { startServer } from '../server/server.ts';

const program = new Command('holdfast');
program
  .command('serve')
  .option('--port <number>', 'the port', Number)
  .requiredOption('--data-dir <folder>')
  .option('--idle-timeout <seconds>', '', Number)
  .option('--max-agents <number>', '', Number)
  .option('--claude-path <path>')
  .option('--allow-origin <origin...>')
  .action(async ({ idleTimeout, allowOrigin, ...options }) => {
    const server = await startServer({
      ...options,
      idleTimeoutMs: idleTimeout && idleTimeout * 1000,
      allowedOrigins: allowOrigin,
    });
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => server.stop());
    console.log(`Holdfast is at ${server.url}/#token=${server.token}`);
    const { agentsLeft } = await server.stopped;
    console.log(`${agentsLeft} left running.`);
  });
await program.parseAsync();
