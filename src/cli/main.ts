#!/usr/bin/env node
import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { fail, leaveOnClosedPipe } from './output.ts';
import { VERBS } from './verbs.ts';

const program = new Command('holdfast')
  .description('Run coding agents whose background work is never lost.')
  .version(manifest.version)
  .addOption(new Option('--data-dir <folder>', 'where sessions are kept').env('HOLDFAST_DATA_DIR'))
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help to see what it takes.');

leaveOnClosedPipe();
const named = VERBS.get(process.argv[2] ?? '');
for (const { register } of await Promise.all((named ? [named] : [...VERBS.values()]).map((load) => load()))) {
  register(program);
}
await program.parseAsync().catch(fail);
