import type { Command } from 'commander';
import { HoldfastError } from '../../protocol/errors.ts';
import { refuseAgent } from '../guard.ts';
import { clientFor } from '../local-server.ts';
import { printJson, printTable, report, tell, wantsJson } from '../output.ts';

const STYLES = { online: 'green', connecting: 'yellow', offline: 'red' } as const;

interface AddOptions {
  command?: string;
  remoteDataDir?: string;
}

export function register(program: Command): void {
  const hosts = program.command('hosts').description('work on other machines, over ssh');
  hosts
    .command('add')
    .description('add a machine, or try one again at once')
    .argument('<name>', 'what to call it')
    .argument('<destination>', 'user@host, user@host:port, or an alias from your ssh config')
    .option('--command <path>', 'the holdfast program there (default: found on its PATH)')
    .option('--remote-data-dir <folder>', 'the data folder there')
    .action(add);
  hosts.command('ls', { isDefault: true }).description('list the machines, and say why any is offline').action(list);
  hosts.command('rm').description('forget a machine; its sessions go on there').argument('<name>').action(remove);
}

async function add(name: string, destination: string, options: AddOptions, command: Command): Promise<void> {
  refuseAgent('add a machine');
  const { api } = await clientFor(command);
  const host = await api.addHost({ name, destination, command: options.command, dataDir: options.remoteDataDir });
  if (host.state !== 'online')
    throw new HoldfastError('unreachable', `${host.name} was added, but is offline. ${host.problem ?? ''}`);
  report(command, host, `${host.name} is online.`);
}

async function list(_: unknown, command: Command): Promise<void> {
  const { hosts } = await (await clientFor(command)).api.listHosts({});
  if (wantsJson(command)) printJson({ hosts });
  else if (hosts.length === 0) tell('There are no hosts. `holdfast hosts add NAME user@host` adds one.');
  else {
    printTable(
      ['NAME', 'DESTINATION', 'STATE', 'PROBLEM'],
      hosts.map(({ name, destination, state, problem = '' }) => [name, destination, [state, STYLES[state]], problem]),
    );
  }
}

async function remove(name: string, _: unknown, command: Command): Promise<void> {
  await (await clientFor(command)).api.removeHost({ name });
  report(command, {}, `${name} was removed. Its sessions go on there.`);
}
