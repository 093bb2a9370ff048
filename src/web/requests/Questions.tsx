import { useId, useState } from 'react';
import type { Answer, Question } from '../../protocol/requests.ts';
import { Button } from '../ui/Button.tsx';

interface Reply {
  chosen: string[];
  typed: string;
}

const NO_REPLY: Reply = { chosen: [], typed: '' };

export function Questions({ questions, onAnswer }: { questions: Question[]; onAnswer(answer: Answer): void }) {
  const [replies, setReplies] = useState<Reply[]>(() => questions.map(() => NO_REPLY));
  const given = replies.map(({ chosen, typed }) => [...chosen, typed.trim()].filter(Boolean));
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const answers = Object.fromEntries(questions.map(({ id }, place) => [id, given[place] ?? []]));
        onAnswer({ decision: 'allow', answers });
      }}
    >
      <div className="request-body">
        {questions.map((question, place) => (
          <QuestionField
            key={question.id}
            question={question}
            reply={replies[place] ?? NO_REPLY}
            onChange={(reply) => setReplies(replies.with(place, reply))}
          />
        ))}
      </div>
      <div className="request-actions">
        <Button onClick={() => onAnswer({ decision: 'deny' })}>Skip</Button>
        <Button type="submit" variant="primary" disabled={given.some((answers) => answers.length === 0)}>
          Answer
        </Button>
      </div>
    </form>
  );
}

interface QuestionFieldProps {
  question: Question;
  reply: Reply;
  onChange(reply: Reply): void;
}

function QuestionField({ question: { header, text, options, multiple }, reply, onChange }: QuestionFieldProps) {
  const group = useId();
  const { chosen, typed } = reply;
  function choose(label: string) {
    if (!multiple) return onChange({ chosen: [label], typed: '' });
    onChange({
      typed,
      chosen: chosen.includes(label) ? chosen.filter((other) => other !== label) : [...chosen, label],
    });
  }
  return (
    <fieldset className="question">
      <legend>
        {header && <span className="badge">{header}</span>} {text}
      </legend>
      {options.map(({ label, description }) => (
        <label key={label}>
          <input
            type={multiple ? 'checkbox' : 'radio'}
            name={group}
            data-first-focus
            checked={chosen.includes(label)}
            onChange={() => choose(label)}
          />
          <span>
            {label} <span className="field-hint">{description}</span>
          </span>
        </label>
      ))}
      <input
        className="input"
        aria-label="Your own answer"
        placeholder={options.length > 0 ? 'Something else…' : 'Your answer'}
        data-first-focus
        value={typed}
        onChange={(event) => onChange({ chosen: multiple ? chosen : [], typed: event.target.value })}
      />
    </fieldset>
  );
}
