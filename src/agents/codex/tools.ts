import type { FileEdit, ToolCall, ToolResult } from '../../protocol/tools.ts';
import type { Item, ItemOf } from './items.ts';

const TITLE_LENGTH = 200;

/** Only a system shell with plain quoting is left out, so that what a person approves is what runs. */
const SHELL_CALL =
  /^(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(?:ba|z)?sh -l?c (?:'([^']*)'|"([^"\\]*)"|([\w./-]+))$/;

export const titleOf = (text: string): string => (text.trim().split('\n', 1)[0] ?? '').slice(0, TITLE_LENGTH);

export const scriptOf = (command: string): string => SHELL_CALL.exec(command)?.slice(1).join('') ?? command;

export function commandCall(id: string, shellCall: string): ToolCall {
  const command = scriptOf(shellCall);
  return { id, name: 'exec_command', kind: 'command', title: titleOf(command), command };
}

/** For a file that is added or deleted, `diff` is its whole text. */
function editOf({ path, kind, diff }: ItemOf<'fileChange'>['changes'][number]): FileEdit {
  if (kind.type === 'add') return { path, oldText: '', newText: diff };
  if (kind.type === 'delete') return { path, oldText: diff, newText: '' };
  return { path, patch: diff.replace(/\n\nMoved to: .*$/, '') };
}

export function toolCallOf(item: Item): ToolCall | undefined {
  const { id } = item;
  switch (item.type) {
    case 'commandExecution':
      return commandCall(id, item.command);
    case 'fileChange': {
      const title = item.changes.map(({ path, kind }) => (kind.move_path ? `${path} → ${kind.move_path}` : path));
      const edits = item.changes.map(editOf);
      return { id, name: 'apply_patch', kind: 'edit', title: title.join(', '), path: edits[0]?.path, edits };
    }
    case 'mcpToolCall':
      return { id, name: item.tool, kind: 'other', title: `${item.server}: ${item.tool}`, input: item.arguments };
    case 'collabAgentToolCall': {
      const kind = item.tool === 'spawnAgent' ? 'subagent' : 'other';
      const input = item.prompt ? { prompt: item.prompt } : undefined;
      return { id, name: item.tool, kind, title: titleOf(item.prompt ?? item.tool), input };
    }
    case 'subAgentActivity':
      if (item.kind !== 'started') return undefined;
      return { id, name: 'spawnAgent', kind: 'subagent', title: item.agentPath.replace(/^\/root\//, '') };
    case 'webSearch':
      return { id, name: 'web_search', kind: 'search', title: item.query };
    case 'imageView':
      return { id, name: 'view_image', kind: 'read', title: item.path, path: item.path };
    default:
      return undefined;
  }
}

export function toolResultOf(item: Item): ToolResult {
  const status = 'status' in item ? item.status : 'completed';
  const failed = status !== 'completed';
  if (status === 'declined') return { failed, output: 'It was not allowed.' };
  if (item.type === 'commandExecution') return { failed, output: item.aggregatedOutput ?? '' };
  if (item.type !== 'mcpToolCall') return { failed, output: '' };

  const content = item.result?.content ?? [];
  const images = content.flatMap(({ type, data, mimeType }) =>
    type === 'image' && data && mimeType ? { mediaType: mimeType, data } : [],
  );
  return { failed, output: item.error?.message ?? content.flatMap(({ text }) => text ?? []).join('\n'), images };
}
