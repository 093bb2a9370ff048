import './new-session.css';
import { CornerDownLeft, SlidersHorizontal } from 'lucide-react';
import { useState } from 'react';
import type { Session } from '../../protocol/session.ts';
import type { SettingsPatch } from '../../protocol/settings.ts';
import { readinessOf, useAgents } from '../agents/useAgents.ts';
import { Header } from '../app/Header.tsx';
import { api } from '../connection/api.ts';
import { hosts, lastShownSession, sessions } from '../connection/sessions.ts';
import { MachineField } from '../hosts/MachineField.tsx';
import { projectFolderOf } from '../session/labels.ts';
import { openSettings } from '../settings/open-settings.tsx';
import { Pickers } from '../settings/Pickers.tsx';
import { groupByProject } from '../sidebar/projects.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { createSavedStore, useStore } from '../ui/store.ts';
import { useAction } from '../ui/useAction.ts';
import { useQuery } from '../ui/useQuery.ts';
import { AgentField } from './AgentField.tsx';
import { FolderField } from './FolderField.tsx';
import { OtherWaysIn } from './OtherWaysIn.tsx';
import { startSession } from './start.ts';

/** The agent last started, and each agent's model and effort. A looser mode is never carried over. */
const habits = createSavedStore<{ agent?: string; settings: Record<string, SettingsPatch> }>('habits', {
  settings: {},
});

const machineToOffer = (last?: Session) =>
  hosts.get().find(({ name, state }) => name === last?.host && state === 'online')?.name;

/** Unless it is given a folder, it starts from the project that a person was last in. */
export function NewSession(given: { folder?: string; host?: string }) {
  const [last] = useState(lastShownSession);
  const [host, setHost] = useState(() => given.host ?? (given.folder ? undefined : machineToOffer(last)));
  const [typedFolder, setFolder] = useState(given.folder);
  const [agentId, setAgentId] = useState(habits.get().agent);
  const [settingsByAgent, setSettingsByAgent] = useState(habits.get().settings);
  const [wantsWorktree, setWantsWorktree] = useState(false);
  const starting = useAction();

  const { agents, error: agentsError, loading, refresh } = useAgents(host);
  // The demo's agent is not listed, and its folder is a throwaway.
  const isOwn = (session: Session) => session.host === host && agents?.some(({ id }) => id === session.agent) !== false;
  const recent = groupByProject([...useStore(sessions).values()].filter(isOwn)).map((project) => project.folder);
  const folder = typedFolder ?? (last && isOwn(last) ? projectFolderOf(last) : (recent[0] ?? ''));
  // A path that is copied from a terminal or a file manager may come in quotes.
  const path = folder.trim().replace(/^(['"])(.*)\1$/, '$2');
  const found = useQuery(
    async (signal) => (path ? api.getFolder({ host, path }, { signal }) : undefined),
    [host, path],
  );

  const installed = agents?.filter((agent) => agent.installed) ?? [];
  const agent =
    installed.find(({ id }) => id === agentId) ?? installed.find((one) => readinessOf(one).ready) ?? installed[0];
  const settings = (agent && settingsByAgent[agent.id]) ?? {};

  function change(patch: SettingsPatch) {
    const kept = Object.entries({ ...settings, ...patch }).filter(([, value]) => value !== null);
    if (agent) setSettingsByAgent({ ...settingsByAgent, [agent.id]: Object.fromEntries(kept) });
    return true;
  }

  async function start() {
    if (!agent) throw new Error(loading ? 'Holdfast is still looking for your agents.' : 'No agent is installed.');
    const { model, effort } = settings;
    habits.set({ agent: agent.id, settings: { ...habits.get().settings, [agent.id]: { model, effort } } });
    const worktree = wantsWorktree && found.data?.inRepository !== false;
    await startSession({ host, agent: agent.id, settings: { ...settings, cwd: path }, worktree });
  }

  return (
    <>
      <Header />
      <div className="page">
        <form
          className="new-session"
          onSubmit={(event) => {
            event.preventDefault();
            void starting.run(start);
          }}
        >
          <h1>New session</h1>
          <MachineField
            host={host}
            onChange={(next) => {
              setHost(next);
              setFolder(undefined);
            }}
          />
          <FolderField host={host} folder={folder} recent={recent} onChange={setFolder} />
          {found.data?.inRepository && (
            <label className="row new-session-worktree">
              <input type="checkbox" checked={wantsWorktree} onChange={() => setWantsWorktree(!wantsWorktree)} />
              <span>
                Work in a new git worktree <span className="muted">on a branch of its own</span>
              </span>
            </label>
          )}
          <AgentField agents={agents} chosen={agent} checking={loading} onChoose={setAgentId} onCheck={refresh} />
          {agentsError && <Notice>{agentsError.message}</Notice>}
          {starting.error && <Notice>{starting.error}</Notice>}
          <div className="new-session-start">
            {agent && (
              <>
                <Pickers offer={agent} picked={{ settings, inForce: {} }} onChange={change} />
                <Button
                  variant="ghost"
                  className="picker"
                  icon={SlidersHorizontal}
                  onClick={() => openSettings({ offer: agent, settings, onSave: change })}
                >
                  More
                </Button>
              </>
            )}
            <Button type="submit" variant="primary">
              {starting.busy ? 'Starting…' : 'Start session'}
              <CornerDownLeft aria-hidden />
            </Button>
          </div>
        </form>
        <OtherWaysIn />
      </div>
    </>
  );
}
