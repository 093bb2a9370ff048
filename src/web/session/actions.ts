import type { Input } from '../../protocol/api.ts';
import type { Session } from '../../protocol/session.ts';
import { api } from '../connection/api.ts';
import { toastError } from '../ui/toast.tsx';

export const interrupt = ({ id }: Session): void => void api.interrupt({ sessionId: id }).catch(toastError);

export const stopAll = ({ id }: Session): void => void api.stop({ sessionId: id }).catch(toastError);

export const relabel = ({ id }: Session, labels: Omit<Input<'updateSession'>, 'sessionId'>): void =>
  void api.updateSession({ sessionId: id, ...labels }).catch(toastError);
