import type { Answer } from '../../protocol/requests.ts';
import { Button } from '../ui/Button.tsx';
import { pressed } from '../ui/keys.ts';
import { useFilledIn } from './useFilledIn.ts';

interface DecisionProps {
  formId: string;
  allow: string;
  deny: string;
  /** The prompt for a denial's reason. */
  ask: string;
  /** What allowing for good would permit. */
  always?: string;
  onAnswer(answer: Answer): void;
}

export function Decision({ formId, allow, deny, ask, always, onAnswer }: DecisionProps) {
  const [reason, setReason] = useFilledIn(formId, '');
  const denial: Answer = { decision: 'deny', reason: reason.trim() || undefined };
  return (
    <>
      {always && !/^always allow$/i.test(always) && (
        <p className="request-always">
          Always allow covers: <b>{always}</b>
        </p>
      )}
      <div className="request-actions">
        <input
          className="input"
          aria-label={ask}
          placeholder={ask}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
          onKeyDown={(event) => {
            if (!pressed(event.nativeEvent, 'Enter')) return;
            event.preventDefault();
            onAnswer(denial);
          }}
        />
        <Button onClick={() => onAnswer(denial)}>{deny}</Button>
        {always && <Button onClick={() => onAnswer({ decision: 'allow', always: true })}>Always allow</Button>}
        <Button variant="primary" data-first-focus onClick={() => onAnswer({ decision: 'allow' })}>
          {allow}
        </Button>
      </div>
    </>
  );
}
