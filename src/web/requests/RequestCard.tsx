import './requests.css';
import type { ReactNode } from 'react';
import { HoldfastError } from '../../protocol/errors.ts';
import { byId } from '../../protocol/fold.ts';
import type { AgentRequest, Answer } from '../../protocol/requests.ts';
import type { Session } from '../../protocol/session.ts';
import type { ToolCall } from '../../protocol/tools.ts';
import { focusComposer } from '../composer/drafts.ts';
import { api } from '../connection/api.ts';
import { Markdown } from '../content/Markdown.tsx';
import { ToolDetail } from '../content/ToolDetail.tsx';
import { titleRepeatsCommand } from '../transcript/call-label.ts';
import { toast, toastError } from '../ui/toast.tsx';
import { useIsTouch } from '../ui/useMedia.ts';
import { Decision } from './Decision.tsx';
import { REQUEST_KINDS } from './kinds.ts';
import { Questions } from './Questions.tsx';
import { forgetFilledIn } from './useFilledIn.ts';

const WISHES: Partial<Record<ToolCall['kind'], string>> = {
  command: 'run a command',
  edit: 'change a file',
  read: 'read a file',
  search: 'search',
  fetch: 'fetch a page',
  subagent: 'start a subagent',
};

function headline(session: Session, request: AgentRequest): string {
  const subagent = byId([...session.tasks, ...session.endedTasks], request.taskId)?.title;
  const who = subagent ? `The subagent “${subagent}”` : request.taskId ? 'A subagent' : 'The agent';
  if (request.kind === 'approval') return `${who} wants to ${WISHES[request.tool.kind] ?? `use ${request.tool.name}`}`;
  return request.kind === 'plan' ? `${who} proposes a plan` : `${who} asks`;
}

interface RequestCardProps {
  session: Session;
  request: AgentRequest;
  /** Stands at the end of the heading. */
  aside?: ReactNode;
}

export function RequestCard({ session, request, aside }: RequestCardProps) {
  const { icon: Icon, name } = REQUEST_KINDS[request.kind];
  const formId = `${session.id} ${request.id}`;
  const isTouch = useIsTouch();

  async function answer(given: Answer) {
    if (!isTouch) focusComposer();
    try {
      await api.answerRequest({ sessionId: session.id, requestId: request.id, ...given });
      forgetFilledIn(formId);
    } catch (error) {
      if (HoldfastError.from(error).code === 'already_answered') toast('That request was already answered.');
      else toastError(error);
    }
  }

  return (
    <fieldset className="request" aria-label={name} data-kind={request.kind}>
      <div className="request-heading row">
        <Icon aria-hidden />
        <b className="grow">{headline(session, request)}</b>
        {aside}
      </div>
      {request.kind === 'question' && <Questions formId={formId} questions={request.questions} onAnswer={answer} />}
      {request.kind === 'plan' && (
        <>
          <Scrolling>
            <Markdown text={request.plan} />
          </Scrolling>
          <Decision
            formId={formId}
            allow="Approve plan"
            deny="Keep planning"
            ask="What should change? (optional)"
            onAnswer={answer}
          />
        </>
      )}
      {request.kind === 'approval' && (
        <>
          <Scrolling>
            {!titleRepeatsCommand(request.tool) && !request.tool.edits && <p>{request.tool.title}</p>}
            <ToolDetail tool={request.tool} />
            {request.reason && <p className="field-hint">{request.reason}</p>}
          </Scrolling>
          <Decision
            formId={formId}
            allow="Allow once"
            deny="Deny"
            ask="Reason to deny (optional)"
            always={request.always}
            onAnswer={answer}
          />
        </>
      )}
    </fieldset>
  );
}

const Scrolling = ({ children }: { children: ReactNode }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it
  <div className="request-body" tabIndex={0}>
    {children}
  </div>
);
