import { memo } from 'react';
import type { AgentInfo } from '../../protocol/agents.ts';
import type { Session } from '../../protocol/session.ts';
import { toastError } from '../ui/toast.tsx';
import { changeSettings } from './change-settings.tsx';
import { Pickers } from './Pickers.tsx';

/** Remembered between keystrokes, since it stands in the composer. */
export const SessionPickers = memo(({ session, offer }: { session: Session; offer: AgentInfo }) => {
  const live = session.pid !== null;
  // What a parked agent last reported may be out of date.
  const picked = live ? session : { ...session, inForce: { ...session.inForce, ...session.settings } };
  return (
    <Pickers
      offer={offer}
      picked={picked}
      live={live}
      onChange={(change) => changeSettings(session, change).catch(toastError)}
    />
  );
});
