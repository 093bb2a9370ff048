import { fenced } from '../../protocol/fenced.ts';
import type { SessionState } from '../../protocol/session.ts';
import type { FileEdit } from '../../protocol/tools.ts';
import type { ItemOf, TranscriptItem } from '../../protocol/transcript-items.ts';
import { describeRequestState, describeSettings, describeTaskState } from '../../protocol/transcript-wording.ts';

/** One line that no renderer takes for markup. */
const plain = (text: string) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&~|#]/g, '\\$&');

const prefixed = (prefix: string, text: string) => text.trimEnd().replace(/^/gm, prefix);
const quoted = (text: string) => prefixed('> ', text);
const aside = (text: string) => `*${plain(text).trim()}*`;

const code = (text: string | undefined, language?: string) => (text?.trim() ? [fenced(text.trimEnd(), language)] : []);

/** A reply that was cut short inside a block of code must not take the rest of the document with it. */
function closed(markdown: string): string {
  let open: string | undefined;
  for (const [, fence = '', rest] of markdown.matchAll(/^(`{3,}|~{3,})([^`\n]*)$/gm)) {
    if (!open) open = fence;
    else if (fence.startsWith(open) && !rest?.trim()) open = undefined;
  }
  return open ? `${markdown.trimEnd()}\n${open}` : markdown.trimEnd();
}

function patchOf(edit: FileEdit): string {
  if ('patch' in edit) return edit.patch;
  return [edit.oldText && prefixed('-', edit.oldText), edit.newText && prefixed('+', edit.newText)]
    .filter(Boolean)
    .join('\n');
}

function work({ call, task, steps }: ItemOf<'work'>): string[] {
  const { tool, result, approval } = call ?? {};
  const states = [approval && describeRequestState(approval), result?.failed && 'Failed'].filter(Boolean);
  const title = tool?.title ?? task?.title ?? '';
  return [
    `**${plain(tool?.name ?? 'Task')}:** ${plain(states.length > 0 ? `${title} (${states.join('; ')})` : title)}`,
    ...code(tool?.command ?? task?.command, 'sh'),
    ...(tool?.edits ?? []).flatMap((edit) => code(patchOf(edit), 'diff')),
    ...(tool?.todos ?? []).map(({ text, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${plain(text)}`),
    ...(steps.length > 0 ? [quoted(steps.flatMap(blocksOf).join('\n\n'))] : []),
    ...code(result?.output),
  ];
}

function request(item: ItemOf<'request'>): string[] {
  const { request, closed: end } = item;
  const state = aside(describeRequestState(item));
  if (request.kind === 'plan') return ['**Plan:**', quoted(request.plan), state];
  if (request.kind === 'approval') return [`**Approval:** ${plain(request.tool.title)}`, state];
  return [
    ...request.questions.map(({ id, text }) => `**Question:** ${plain(`${text} ${end?.answer?.answers?.[id] ?? ''}`)}`),
    state,
  ];
}

function blocksOf(item: TranscriptItem): string[] {
  switch (item.kind) {
    case 'message': {
      const attached = item.attachments.map(({ name }) => aside(`Attached: ${name}`));
      return ['## You', quoted(item.text), ...attached, '## Agent'];
    }
    case 'text':
      return [closed(item.text)];
    case 'thinking':
      return [];
    case 'work':
      return work(item);
    case 'task_end':
      return [aside(`${item.task.title ?? 'A task'}: ${describeTaskState(item.task)}`)];
    case 'wake':
      return [aside(item.cause === 'task' ? 'Woken by a background task' : 'Woken by a schedule')];
    case 'request':
      return request(item);
    case 'settings':
      return [aside(describeSettings(item.change))];
    case 'notice':
      return [aside(item.text)];
    case 'turn_end':
      if (item.status === 'completed') return [];
      return [aside(item.status === 'failed' ? `Failed: ${item.error?.message ?? 'no reason given'}` : 'Interrupted')];
  }
}

/** A session as a document to read. The agent's thinking is left out. */
export function markdownOf({ title, agent, settings, createdAt }: SessionState, items: TranscriptItem[]): string {
  const about = aside(`${agent} in ${settings.cwd}, ${new Date(createdAt).toISOString()}`);
  return `${[`# ${plain(title || 'Session')}`, about, ...items.flatMap(blocksOf)].join('\n\n')}\n`;
}
