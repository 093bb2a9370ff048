import type { ToolCall } from '../../protocol/tools.ts';

const VERBS: Partial<Record<ToolCall['kind'], string>> = {
  command: 'Run',
  edit: 'Edit',
  read: 'Read',
  search: 'Search',
  fetch: 'Fetch',
  todo: 'To-do',
  subagent: 'Subagent',
};

/** A command that comes with no description is titled by its own start. */
export const titleRepeatsCommand = ({ title, command }: ToolCall): boolean =>
  !!command?.startsWith(title.replace(/…$/, ''));

/** For a call whose title only repeats the name of its tool. */
function subjectOf({ kind, path, edits, input = {} }: ToolCall): string {
  const argument = Object.values(input).find((value) => typeof value === 'string');
  return (kind === 'search' ? (argument ?? path) : (edits?.[0]?.path ?? path ?? argument)) ?? '';
}

/** What is done, and what it is done to. */
export function labelOf(tool: ToolCall, cwd: string): [lead: string, rest: string] {
  const { kind, name, title, command, todos } = tool;
  const lead = VERBS[kind] ?? name;
  if (command) return [titleRepeatsCommand(tool) ? lead : title, command];
  if (!todos) return [lead, (title === name ? subjectOf(tool) : title).replaceAll(`${cwd}/`, '')];
  const done = todos.filter(({ status }) => status === 'completed');
  return [lead, `${done.length} of ${todos.length} done`];
}
