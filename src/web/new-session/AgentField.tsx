import type { AgentInfo } from '../../protocol/agents.ts';
import { readinessOf } from '../agents/useAgents.ts';
import { pageCommands } from '../commands/page-commands.tsx';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Spinner } from '../ui/Spinner.tsx';

interface AgentFieldProps {
  agents?: AgentInfo[];
  chosen?: AgentInfo;
  checking: boolean;
  onChoose(id: string): void;
  onCheck(): void;
}

export function AgentField({ agents, chosen, checking, onChoose, onCheck }: AgentFieldProps) {
  const readiness = chosen && readinessOf(chosen);
  const check = <Button onClick={() => checking || onCheck()}>{checking ? 'Checking…' : 'Check again'}</Button>;
  return (
    <div className="field">
      <div className="field-label">Agent</div>
      <div className="agent-choices" role="radiogroup" aria-label="Agent">
        {!agents && checking && (
          <p className="agent-choice row muted">
            <Spinner /> Looking for your agents…
          </p>
        )}
        {agents?.map((agent) => {
          const { label, tone } = readinessOf(agent);
          return (
            <label key={agent.id} className="agent-choice" title={agent.problem}>
              <input
                type="radio"
                name="agent"
                className="visually-hidden"
                checked={agent === chosen}
                disabled={!agent.installed}
                onChange={() => onChoose(agent.id)}
                // A click on the default is a choice too, and must outlast an agent that is found later.
                onClick={() => onChoose(agent.id)}
              />
              <b className="truncate">{agent.name}</b>
              <span className="row">
                <span className="dot" data-tone={tone} />
                {label}
              </span>
            </label>
          );
        })}
      </div>
      {readiness?.ready && <p className="field-hint">{readiness.detail}</p>}
      {readiness?.ready === false && (
        <Notice tone="warning" actions={check}>
          {readiness.detail}
        </Notice>
      )}
      {agents && !chosen && (
        <Notice tone="warning" actions={<Button onClick={pageCommands.agents.run}>See what was tried</Button>}>
          No agent was found on this machine.
        </Notice>
      )}
    </div>
  );
}
