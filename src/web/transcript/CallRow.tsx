import { Bot, FilePen, FileText, Globe, ListChecks, Search, SquareTerminal, Wrench } from 'lucide-react';
import { type ReactNode, use, useMemo } from 'react';
import type { FileEdit } from '../../protocol/tools.ts';
import type { CallRecord, ItemOf } from '../../protocol/transcript-items.ts';
import { describeRequestState } from '../../protocol/transcript-wording.ts';
import { api } from '../connection/api.ts';
import { DiffStat } from '../content/DiffLines.tsx';
import { countChanges, diffOfEdit } from '../content/diff.ts';
import { ToolDetail } from '../content/ToolDetail.tsx';
import { Button } from '../ui/Button.tsx';
import { Elapsed } from '../ui/Elapsed.tsx';
import { toastError } from '../ui/toast.tsx';
import { useAction } from '../ui/useAction.ts';
import { labelOf } from './call-label.ts';
import { ReadingContext } from './context.ts';
import { Disclosure } from './Disclosure.tsx';
import { Output } from './Output.tsx';
import { Picture } from './Pictures.tsx';

const ICONS = {
  command: SquareTerminal,
  edit: FilePen,
  read: FileText,
  search: Search,
  fetch: Globe,
  todo: ListChecks,
  subagent: Bot,
  other: Wrench,
};

const LONGEST_LABEL = 300;

function EditStat({ edits }: { edits: FileEdit[] }) {
  return <DiffStat {...useMemo(() => countChanges(edits.flatMap(diffOfEdit)), [edits])} />;
}

function stateOf({ running, result, approval }: CallRecord): { text: string; tone?: 'warning' | 'danger' } | undefined {
  if (approval && approval.closed?.answer?.decision !== 'allow') {
    const [text = ''] = describeRequestState(approval).split(':');
    return { text, tone: approval.closed ? undefined : 'warning' };
  }
  if (result?.failed) return { text: 'Failed', tone: 'danger' };
  return running || result ? undefined : { text: 'Not finished' };
}

function Result({ call: { tool, result, approval } }: { call: CallRecord }) {
  if (approval?.closed && !result) return <p className="sheet output-none">{describeRequestState(approval)}</p>;
  if (!result) return null;
  const { failed, output, images } = result;
  // What these answer when they succeed only repeats the call.
  if (!failed && (tool.edits || tool.todos || (images && !output))) return null;
  return (
    <Output
      text={output}
      tail={tool.kind === 'command'}
      path={tool.kind === 'read' && !failed ? tool.path : undefined}
    />
  );
}

function MoveToBackground(call: { sessionId: string; toolId: string }) {
  const { busy, run } = useAction();
  return (
    <Button variant="ghost" disabled={busy} onClick={() => run(() => api.moveToBackground(call).catch(toastError))}>
      {busy ? 'Moving…' : 'Move to background'}
    </Button>
  );
}

export function CallRow({ item, call, steps }: { item: ItemOf<'work'>; call: CallRecord; steps: ReactNode }) {
  const { sessionId, cwd, offer } = use(ReadingContext);
  const { tool, result } = call;
  const state = stateOf(call);
  const busy = call.running && !state;
  // A subagent's result is its last words again, wrapped in notes for the model.
  const hasReport = !result?.failed && item.steps.at(-1)?.kind === 'text';
  const [lead, rest] = labelOf(tool, cwd);
  const label = (
    <>
      <span className="step-lead truncate">{lead.slice(0, LONGEST_LABEL)}</span>
      <span className="step-rest truncate" data-code={tool.command ? '' : undefined}>
        {rest.slice(0, LONGEST_LABEL)}
      </span>
      {tool.edits && !state && <EditStat edits={tool.edits} />}
      {state && <span className="badge">{state.text}</span>}
    </>
  );
  const aside = busy && (tool.kind === 'command' || tool.kind === 'subagent') && (
    <>
      {tool.kind === 'command' && offer?.capabilities.moveToBackground && (
        <MoveToBackground sessionId={sessionId} toolId={tool.id} />
      )}
      <span className="step-time">
        <Elapsed since={item.at} />
      </span>
    </>
  );
  return (
    <>
      <Disclosure
        {...{ item, busy, label, aside }}
        icon={ICONS[tool.kind]}
        tone={state?.tone}
        openByDefault={!!tool.todos && !state}
      >
        <ToolDetail tool={tool} />
        {steps}
        {!hasReport && <Result call={call} />}
      </Disclosure>
      {result?.images && (
        <div className="pictures step-body">
          {result.images.map((image, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a result never changes
            <Picture key={index} name={rest || lead} {...image} />
          ))}
        </div>
      )}
    </>
  );
}
