import { HoldfastError } from '../../protocol/errors.ts';
import type { Session } from '../../protocol/session.ts';
import type { SettingsPatch } from '../../protocol/settings.ts';
import { api } from '../connection/api.ts';
import { withTrust } from '../new-session/trust.tsx';
import { TaskNames } from '../tasks/TaskNames.tsx';
import { ask } from '../ui/Dialog.tsx';
import { nameSettings } from './setting-labels.ts';

const askAboutWork = (settings: SettingsPatch, { tasks = [] }: HoldfastError) =>
  ask({
    title: 'This change restarts the agent',
    body: (
      <>
        <p>
          The change ({nameSettings(settings)}) needs a new process. That would end{' '}
          {tasks.length > 0 ? 'this work:' : 'the running reply.'}
        </p>
        <TaskNames tasks={tasks} />
      </>
    ),
    cancel: 'Leave it',
    choices: [
      { value: 'stop', label: 'Stop work and apply', variant: 'danger' },
      { value: 'defer', label: 'Apply when work ends', variant: 'primary' },
    ],
  });

/** Asks whatever a change needs a person to decide. Gives false if they left things as they were. */
export async function changeSettings(
  session: Session,
  settings: SettingsPatch,
  ifWorkRuns?: 'defer' | 'stop',
): Promise<boolean> {
  const folder = { host: session.host, path: settings.cwd ?? session.settings.cwd };
  try {
    return !!(await withTrust(folder, () => api.changeSettings({ sessionId: session.id, settings, ifWorkRuns })));
  } catch (cause) {
    const error = HoldfastError.from(cause);
    if (error.code !== 'restart_would_stop_background_work') throw error;
    const choice = await askAboutWork(settings, error);
    return !!choice && changeSettings(session, settings, choice);
  }
}
