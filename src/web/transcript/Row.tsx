import { Bot, Brain, CircleAlert, FoldVertical, Info, RotateCw, Settings2, TriangleAlert } from 'lucide-react';
import { memo, use, useState } from 'react';
import { byId } from '../../protocol/fold.ts';
import { given } from '../../protocol/settings-patch.ts';
import type { ItemOf, TranscriptItem } from '../../protocol/transcript-items.ts';
import { describeSettings } from '../../protocol/transcript-wording.ts';
import { plainText } from '../content/ansi.ts';
import { Markdown } from '../content/Markdown.tsx';
import { CallRow } from './CallRow.tsx';
import { holds, ReadingContext } from './context.ts';
import { Disclosure } from './Disclosure.tsx';
import { MessageRow } from './MessageRow.tsx';
import { RequestRow } from './RequestRow.tsx';
import { TaskEndRow, TaskRow, WakeRow } from './TaskRow.tsx';
import { TurnEndRow } from './TurnEndRow.tsx';
import './rows.css';

const FIRST_STEPS = 40;
const NOTICE_ICONS = {
  info: Info,
  warning: TriangleAlert,
  error: CircleAlert,
  retry: RotateCw,
  compaction: FoldVertical,
};

interface RowProps {
  item: TranscriptItem;
  /** More of its text may be on the way. */
  live?: boolean;
}

export const Row = memo(function Row({ item, live }: RowProps) {
  const isFocus = use(ReadingContext).focusId === item.id;
  return (
    <div className="entry" data-kind={item.kind} aria-current={isFocus || undefined}>
      <Content item={item} live={live} />
    </div>
  );
});

function Content({ item, live }: RowProps) {
  switch (item.kind) {
    case 'message':
      return <MessageRow item={item} />;
    case 'text':
      return <Markdown text={item.text} streaming={live} />;
    case 'thinking':
      return <ThinkingRow item={item} live={live} />;
    case 'work':
      return <WorkRow item={item} />;
    case 'task_end':
      return <TaskEndRow item={item} />;
    case 'wake':
      return <WakeRow item={item} />;
    case 'request':
      return <RequestRow item={item} />;
    case 'turn_end':
      return <TurnEndRow item={item} />;
    case 'settings':
      return <SettingsRow item={item} />;
    case 'notice': {
      const Icon = NOTICE_ICONS[item.level];
      return (
        <p className="aside" data-level={item.level}>
          <Icon aria-hidden />
          {plainText(item.text)}
        </p>
      );
    }
  }
}

function SettingsRow({ item: { change, by } }: { item: ItemOf<'settings'> }) {
  const { offer } = use(ReadingContext);
  // In the words of the pickers, where they have any.
  const named = given({
    model: byId(offer?.models ?? [], change.model ?? undefined)?.name,
    permissionMode: byId(offer?.permissionModes ?? [], change.permissionMode ?? undefined)?.name,
  });
  return (
    <p className="aside">
      <Settings2 aria-hidden />
      {describeSettings({ ...change, ...named })}
      {by === 'agent' && ' by the agent'}
    </p>
  );
}

function ThinkingRow({ item, live }: { item: ItemOf<'thinking'>; live?: boolean }) {
  const label = (
    <>
      <span className="step-lead">{live ? 'Thinking' : 'Thought'}</span>
      <span className="step-rest truncate">{item.text.slice(0, 200).replaceAll('**', '')}</span>
    </>
  );
  return (
    <Disclosure item={item} icon={Brain} label={label}>
      <Markdown text={item.text} streaming={live} />
    </Disclosure>
  );
}

function WorkRow({ item }: { item: ItemOf<'work'> }) {
  const steps = item.steps.length > 0 && <Steps steps={item.steps} />;
  if (item.task) return <TaskRow item={item} task={item.task} steps={steps} />;
  if (item.call) return <CallRow item={item} call={item.call} steps={steps} />;
  return (
    <Disclosure item={item} icon={Bot} label={<span className="step-lead">Subagent</span>}>
      {steps}
    </Disclosure>
  );
}

/** The latest of a subagent's steps. `loadEarlier` is there when the log holds more than `steps`. */
export function Steps({ steps, loadEarlier }: { steps: TranscriptItem[]; loadEarlier?(): void }) {
  const { focusId } = use(ReadingContext);
  const [limit, setLimit] = useState(() => {
    const focused = steps.findIndex((step) => holds(step, focusId));
    return FIRST_STEPS + (focused < 0 ? 0 : steps.length - focused);
  });
  const showEarlier = () => {
    if (steps.length <= limit) loadEarlier?.();
    setLimit(limit * 2);
  };
  return (
    <div className="steps">
      {(steps.length > limit || loadEarlier) && (
        <button type="button" className="text-button" onClick={showEarlier}>
          Show earlier steps
        </button>
      )}
      {steps.slice(-limit).map((step) => (
        <Row key={step.id} item={step} />
      ))}
    </div>
  );
}
