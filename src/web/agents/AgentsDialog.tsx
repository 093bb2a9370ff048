import './agents.css';
import { RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { AgentInfo } from '../../protocol/agents.ts';
import { MachineField } from '../hosts/MachineField.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { plural } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { Sentence } from '../ui/Sentence.tsx';
import { readinessOf, useAgents } from './useAgents.ts';

const ABILITIES = {
  steer: 'Steering',
  tasks: 'Background tasks',
  moveToBackground: 'Move to background',
  import: 'Import',
  fork: 'Fork',
  rewindFiles: 'Undo edits',
} as const;

export function AgentsDialog({ onClose }: { onClose(): void }) {
  const [host, setHost] = useState<string>();
  const { agents, loading, error, refresh } = useAgents(host);
  const check = (
    <Button icon={RefreshCw} onClick={() => loading || refresh()}>
      {loading ? 'Checking…' : 'Check again'}
    </Button>
  );
  return (
    <Dialog title="Agents" onClose={onClose} actions={check} wide>
      <MachineField host={host} onChange={setHost} />
      {error && <Notice>{error.message}</Notice>}
      {agents && (
        <ul className="panel divided">
          {agents.map((agent) => (
            <Agent key={agent.id} agent={agent} />
          ))}
        </ul>
      )}
    </Dialog>
  );
}

function Agent({ agent }: { agent: AgentInfo }) {
  const { label, tone, detail } = readinessOf(agent);
  const abilities = Object.entries(ABILITIES).filter(([name]) => agent.capabilities[name as keyof typeof ABILITIES]);
  return (
    <li className="agent">
      <div className="row">
        <b>{agent.name}</b>
        <span className="muted truncate grow">{agent.version}</span>
        <span className="badge" data-tone={tone}>
          {label}
        </span>
      </div>
      <p>
        <Sentence text={detail} />
      </p>
      {agent.installed && (
        <p className="muted" title={agent.models.map(({ name }) => name).join(', ')}>
          {[plural(agent.models.length, 'model'), ...abilities.map(([, name]) => name)].join(' · ')}
        </p>
      )}
    </li>
  );
}
