import type { AgentRequest, Answer } from '../../protocol/requests.ts';
import type { ItemOf } from '../../protocol/transcript-items.ts';
import { describeRequestState } from '../../protocol/transcript-wording.ts';
import { Markdown } from '../content/Markdown.tsx';
import { ToolDetail } from '../content/ToolDetail.tsx';
import { REQUEST_KINDS } from '../requests/kinds.ts';
import { Disclosure } from './Disclosure.tsx';

function Asked({ request, answer }: { request: AgentRequest; answer?: Answer }) {
  if (request.kind === 'approval') return <ToolDetail tool={request.tool} />;
  if (request.kind === 'plan') return <Markdown text={request.plan} />;
  return (
    <dl className="answers">
      {request.questions.map(({ id, text }) => (
        <div key={id}>
          <dt>{text}</dt>
          <dd>{answer?.answers?.[id]?.join(', ') ?? 'No answer'}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The record of a request. An open one is answered above the composer. */
export function RequestRow({ item }: { item: ItemOf<'request'> }) {
  const { request, closed } = item;
  const { icon, name } = REQUEST_KINDS[request.kind];
  const label = (
    <>
      <span className="step-lead">{name}</span>
      {request.kind === 'approval' && <span className="step-rest truncate">{request.tool.title}</span>}
      <span className="step-rest truncate">{describeRequestState(item)}</span>
    </>
  );
  const isAnswered = !!closed?.answer?.answers;
  return (
    <Disclosure item={item} icon={icon} tone={closed ? undefined : 'warning'} label={label} openByDefault={isAnswered}>
      <Asked request={request} answer={closed?.answer} />
    </Disclosure>
  );
}
