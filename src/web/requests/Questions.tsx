import { type SubmitEvent, useId, useRef } from 'react';
import { flushSync } from 'react-dom';
import type { Answer, Question } from '../../protocol/requests.ts';
import { Button } from '../ui/Button.tsx';
import { useFilledIn } from './useFilledIn.ts';

interface Reply {
  chosen: string[];
  typed: string;
}

const NO_REPLY: Reply = { chosen: [], typed: '' };

const answersIn = ({ chosen, typed }: Reply = NO_REPLY) => [...chosen, typed.trim()].filter(Boolean);

interface QuestionsProps {
  formId: string;
  questions: Question[];
  onAnswer(answer: Answer): void;
}

/** One question at a time, so that none lies out of sight. */
export function Questions({ formId, questions, onAnswer }: QuestionsProps) {
  const form = useRef<HTMLFormElement>(null);
  const [{ place, replies }, fillIn] = useFilledIn(formId, { place: 0, replies: questions.map(() => NO_REPLY) });
  const question = questions[place];
  const isLast = place >= questions.length - 1;

  function turnTo(next: number) {
    flushSync(() => fillIn({ place: next, replies }));
    form.current?.querySelector('input')?.focus();
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!isLast) return turnTo(place + 1);
    const answers = Object.fromEntries(questions.map(({ id }, index) => [id, answersIn(replies[index])]));
    onAnswer({ decision: 'allow', answers });
  }

  return (
    <form ref={form} onSubmit={submit}>
      {question && (
        <div key={question.id} className="request-body">
          <QuestionField
            question={question}
            reply={replies[place] ?? NO_REPLY}
            onChange={(reply) => fillIn({ place, replies: replies.with(place, reply) })}
          />
        </div>
      )}
      <div className="request-actions">
        {questions.length > 1 && (
          <span className="field-hint grow">
            Question {place + 1} of {questions.length}
          </span>
        )}
        <Button variant="ghost" onClick={() => onAnswer({ decision: 'deny' })}>
          {questions.length > 1 ? 'Skip all' : 'Skip'}
        </Button>
        {place > 0 && <Button onClick={() => turnTo(place - 1)}>Back</Button>}
        <Button type="submit" variant="primary" disabled={answersIn(replies[place]).length === 0}>
          {isLast ? 'Answer' : 'Next'}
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
