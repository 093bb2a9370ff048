import { type MouseEvent, useState } from 'react';
import type { Answer } from '../../protocol/requests.ts';
import { Button } from '../ui/Button.tsx';
import { pressed } from '../ui/keys.ts';

interface DecisionProps {
  allow: string;
  deny: string;
  /** The prompt for a denial's reason. */
  ask: string;
  /** What allowing for good would permit. */
  always?: string;
  onAnswer(answer: Answer): void;
}

export function Decision({ allow, deny, ask, always, onAnswer }: DecisionProps) {
  const [reason, setReason] = useState('');
  const denial: Answer = { decision: 'deny', reason: reason.trim() || undefined };
  // The second half of a double click would land on the next request, unread.
  const give = (answer: Answer) => (event: MouseEvent) => event.detail > 1 || onAnswer(answer);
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
        <Button onClick={give(denial)}>{deny}</Button>
        {always && <Button onClick={give({ decision: 'allow', always: true })}>Always allow</Button>}
        <Button variant="primary" data-first-focus onClick={give({ decision: 'allow' })}>
          {allow}
        </Button>
      </div>
    </>
  );
}
