import { GitFork } from 'lucide-react';
import { use } from 'react';
import type { ItemOf } from '../../protocol/transcript-items.ts';
import type { TurnError } from '../../protocol/turns.ts';
import { api } from '../connection/api.ts';
import { useSession } from '../connection/sessions.ts';
import { plainText } from '../content/ansi.ts';
import { CopyButton } from '../content/CopyButton.tsx';
import { forkAfter, type TurnAddress } from '../history/actions.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { formatDuration, formatTime } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { Sentence } from '../ui/Sentence.tsx';
import { Spinner } from '../ui/Spinner.tsx';
import { toastError } from '../ui/toast.tsx';
import { useAction } from '../ui/useAction.ts';
import { ReadingContext } from './context.ts';

function ContinueAtReset({ resetsAt }: { resetsAt: number }) {
  const { sessionId } = use(ReadingContext);
  const isQueued = useSession(sessionId)?.messages.some(({ sendAt }) => sendAt === resetsAt);
  const queue = () => api.sendMessage({ sessionId, text: 'Continue.', sendAt: resetsAt }).catch(toastError);
  return (
    <Button disabled={isQueued} onClick={queue}>
      {isQueued ? 'Will continue then' : 'Continue then'}
    </Button>
  );
}

function Failure({ error }: { error?: TurnError }) {
  const resetsAt = error?.resetsAt;
  return (
    <Notice actions={resetsAt && resetsAt > Date.now() && <ContinueAtReset resetsAt={resetsAt} />}>
      <Sentence text={plainText(error?.message ?? 'The turn failed.')} />
      {resetsAt && `\nThe limit resets at ${formatTime(resetsAt)}.`}
    </Notice>
  );
}

function ForkButton(turn: TurnAddress) {
  const { busy, run } = useAction();
  if (busy)
    return (
      <span className="button icon-button">
        <Spinner label="Forking" />
      </span>
    );
  return (
    <IconButton icon={GitFork} label="Fork from here" onClick={() => run(() => forkAfter(turn).catch(toastError))} />
  );
}

export function TurnEndRow({ item }: { item: ItemOf<'turn_end'> }) {
  const { sessionId, offer } = use(ReadingContext);
  const { turnId, status, startedAt = item.at, reply } = item;
  const took = item.at - startedAt;
  return (
    <>
      {status === 'failed' && <Failure error={item.error} />}
      <div className="turn-end">
        {status === 'interrupted' && <span className="badge">Interrupted</span>}
        <div className="entry-actions">
          {reply && <CopyButton text={reply} label="Copy reply" />}
          {offer?.capabilities.fork && <ForkButton sessionId={sessionId} turnId={turnId} />}
          <time>
            {formatTime(item.at)}
            {took >= 1000 && ` · ${formatDuration(took)}`}
          </time>
        </div>
      </div>
    </>
  );
}
