import type { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import type { AgentInfo, Capabilities } from '../../protocol/agents.ts';
import type { SettingName } from '../../protocol/settings.ts';
import { readAddress } from '../../server/address.ts';
import { dataDirOf } from '../data-dir.ts';
import { ensureServer } from '../local-server.ts';
import { print, report } from '../output.ts';
import { plainLine } from '../plain.ts';
import { FLAGS } from '../settings-flags.ts';

const ABILITIES: Record<Exclude<keyof Capabilities, 'settings'>, string> = {
  steer: 'steer',
  tasks: 'stop tasks',
  moveToBackground: 'move a command to the background',
  import: 'import',
  fork: 'fork',
  rewindFiles: 'rewind files',
};

const TIMINGS = { now: 'In place', next_turn: 'Next turn', new_process: 'New process' };

export function register(program: Command): void {
  program
    .command('doctor')
    .description("check the server, and each agent's install, login, models and capabilities")
    .option('--host <name>', "check another machine's agents")
    .action(async ({ host }: { host?: string }, command: Command) => {
      const { client, version, pid, url, dataDir } = await ensureServer(dataDirOf(command));
      const flags = readAddress(dataDir)?.flags ?? [];
      const [{ agents }, { hosts }] = await Promise.all([
        client.api.listAgents({ host, refresh: true }),
        client.api.listHosts({}),
      ]);
      const server = { version, pid, url, dataDir, flags };
      report(command, { version: manifest.version, node: process.version, server, agents, hosts }, () => {
        print(`Holdfast ${manifest.version}, on Node ${process.version}`, 'bold');
        row('Server', `${url}, pid ${pid}`);
        row('Release', version === manifest.version ? '' : `${version}; \`holdfast restart\` brings it up to date`);
        row('Flags', flags.join(' '));
        row('Data', dataDir);
        for (const { name, state, problem } of hosts) row('Host', `${name} is ${state}. ${problem ?? ''}`);
        for (const agent of agents) showAgent(agent);
      });
      if (!agents.some(isReady)) process.exitCode = 1;
    });
}

const isReady = ({ installed, problem, login }: AgentInfo) => installed && !problem && login.state !== 'logged_out';

function row(label: string, text = ''): void {
  if (text) print(`  ${label.padEnd(12)} ${plainLine(text)}`);
}

function showAgent(agent: AgentInfo): void {
  const { id, name, version, installed, problem, login, models, permissionModes, capabilities } = agent;
  const state = isReady(agent) ? 'ready' : !installed ? 'not installed' : problem ? 'not working' : 'not logged in';
  print(`\n${plainLine(`${name} ${version ?? ''} (--agent ${id}): ${state}`)}`, isReady(agent) ? 'green' : 'yellow');
  row('Problem', problem);
  if (!installed) return;
  const ids = (choices: { id: string }[]) => choices.map((choice) => choice.id).join(', ');
  row('Login', login.detail || login.state.replace('_', ' '));
  row('Models', ids(models));
  row('Efforts', [...new Set(models.flatMap(({ efforts }) => efforts))].join(', '));
  row('Modes', ids(permissionModes));
  const abilities = Object.entries(ABILITIES).filter(([ability]) => capabilities[ability as keyof Capabilities]);
  row('Can', abilities.map(([, words]) => words).join(', '));
  for (const [timing, label] of Object.entries(TIMINGS)) {
    const names = Object.entries(capabilities.settings).filter(([, when]) => when === timing);
    row(label, names.map(([setting]) => FLAGS[setting as SettingName]).join(', '));
  }
}
