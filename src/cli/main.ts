#!/usr/bin/env node
import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { DATA_DIR_VARIABLE } from '../process/marker.ts';
import { HoldfastError } from '../protocol/errors.ts';
import { fail, leaveOnClosedPipe } from './output.ts';
import { VERBS } from './verbs.ts';

const EXAMPLES = `
A session is named by the start of its id, or by its title.

Examples:
  holdfast                                   open the page
  holdfast run "start the dev server"        work in this folder
  holdfast tasks                             see all that runs in the background
  holdfast set "dev server" --model sonnet   switch the model; the work goes on`;

const program: Command = new Command('holdfast')
  .description('Run coding agents whose background work is never lost.')
  .version(manifest.version)
  .addOption(new Option('--data-dir <folder>', 'where sessions are kept').env(DATA_DIR_VARIABLE))
  .option('--json', 'print JSON; a stream prints one value a line')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({
    outputError: (text) => fail(program, new HoldfastError('invalid_request', text.replace(/^error: /, '').trim())),
  })
  .addHelpText('after', EXAMPLES)
  .showHelpAfterError('Add --help to see what it takes.');

async function main(args: string[]): Promise<void> {
  const { operands, unknown } = program.parseOptions(args);
  if (operands.length === 0 && !unknown.includes('--help') && !unknown.includes('-h')) args.unshift('open');
  const named = VERBS.get(operands[0] ?? args[0] ?? '');
  for (const load of named ? [named] : VERBS.values()) (await load()).register(program);
  await program.parseAsync(args, { from: 'user' });
}

leaveOnClosedPipe();
main(process.argv.slice(2)).catch((error) => fail(program, error));
