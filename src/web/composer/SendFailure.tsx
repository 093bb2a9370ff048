import { X } from 'lucide-react';
import type { Session } from '../../protocol/session.ts';
import { IconButton } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Sentence } from '../ui/Sentence.tsx';
import { useQuery } from '../ui/useQuery.ts';
import { type Draft, draftOf } from './drafts.ts';
import { dropDraftIfArrived } from './send.ts';

export function SendFailure({ session: { id, messages, turn }, draft }: { session: Session; draft: Draft }) {
  const { failure, sendId } = draft;
  useQuery(() => dropDraftIfArrived(id), [id, sendId, messages, turn]);
  if (!failure) return null;
  const dismiss = () => draftOf(id).set({ ...draft, failure: undefined });
  return (
    <Notice actions={<IconButton icon={X} label="Dismiss" onClick={dismiss} />}>
      <b>{failure.mayHaveArrived ? 'It may not have arrived.' : 'Not sent.'}</b> <Sentence text={failure.message} />
      {sendId && ' Sending it again as it is cannot deliver it twice.'}
    </Notice>
  );
}
