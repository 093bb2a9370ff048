import { HoldfastError } from '../../protocol/errors.ts';
import { byId } from '../../protocol/fold.ts';
import type { AgentRequest, Answer } from '../../protocol/requests.ts';
import type { LiveSession } from './live-session.ts';

/** The first answer wins, and reaches the agent exactly once. */
export function answerRequest({ journal, process }: LiveSession, requestId: string, answer: Answer): void {
  const request = byId(journal.state.requests, requestId);
  if (!request || !process) {
    const closed = journal.store.closedRequest(requestId);
    if (!closed) throw new HoldfastError('not_found', `This session has no request ${requestId}.`);
    const fate = closed.answer
      ? `was already answered: ${closed.answer.decision}.`
      : `has expired. ${closed.reason ?? ''}`;
    throw new HoldfastError('already_answered', `That request ${fate}`.trim());
  }
  checkAnswer(request, answer);
  journal.step(() => {
    journal.emit({ type: 'request.closed', requestId, answer });
    process.driver.answer(request, answer);
  });
}

function checkAnswer(request: AgentRequest, { decision, answers = {} }: Answer): void {
  if (request.kind !== 'question' || decision === 'deny') return;
  const ids = request.questions.map(({ id }) => id);
  const given = Object.keys(answers);
  if (given.length > 0 && given.every((id) => ids.includes(id))) return;
  throw new HoldfastError('invalid_request', `answers: give a list of answers for each of ${JSON.stringify(ids)}`);
}
