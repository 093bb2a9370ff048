import { HoldfastError } from '../protocol/errors.ts';
import type { AgentRequest, Answer, Question } from '../protocol/requests.ts';
import type { FileEdit, ToolCall } from '../protocol/tools.ts';
import { suggest } from './data-dir.ts';
import { listed, pick, shortId, type Target } from './naming.ts';
import { tell } from './output.ts';
import { spelledOut } from './plain.ts';
import { askLine, choose } from './terminal.ts';

export function titleOf(request: AgentRequest): string {
  if (request.kind === 'approval') return `${request.tool.name}: ${request.tool.command ?? request.tool.title}`;
  return request.kind === 'plan' ? 'a plan' : request.questions.map(({ text }) => text).join(' ');
}

/** The request with this name, or the only one that is open. */
export function findRequest({ session }: Target, name?: string): AgentRequest {
  const open = session.requests.map((request) => ({ ...request, title: titleOf(request) }));
  if (name !== undefined) return pick(open, name, 'open request', false);
  if (open[0] && open.length === 1) return open[0];
  if (open.length === 0) throw new HoldfastError('not_found', 'Nothing in this session waits for an answer.');
  throw new HoldfastError('conflict', `More than one request is open. Name one:${listed(open)}`);
}

/** Shows all that would be allowed, with hidden characters spelled out. */
export function showRequest(request: AgentRequest): void {
  const asker = request.taskId ? 'A subagent' : 'The agent';
  const [heading, ...body] =
    request.kind === 'approval'
      ? [`${asker} wants to use ${request.tool.name}:`, ...describeTool(request.tool), request.reason]
      : request.kind === 'plan'
        ? [`${asker} has a plan:`, request.plan]
        : [`${asker} asks:`, ...request.questions.map(describeQuestion)];
  tell(heading, 'yellow');
  tell(spelledOut(body.filter(Boolean).join('\n')).replace(/^/gm, '  '));
}

function describeTool({ title, command, path, edits = [], input = {} }: ToolCall): (string | undefined)[] {
  const rest = Object.entries(input).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return [command ? `$ ${command}` : (path ?? title), ...edits.map(describeEdit), ...rest];
}

function describeEdit(edit: FileEdit): string {
  if ('patch' in edit) return `${edit.path}\n${edit.patch}`;
  const marked = (mark: string, text: string) => (text ? text.trimEnd().replace(/^/gm, mark) : []);
  return [marked('- ', edit.oldText), marked('+ ', edit.newText)].flat().join('\n');
}

function describeQuestion({ text, options }: Question): string {
  const choices = options.map(
    ({ label, description }, at) => `  ${at + 1}. ${label}${description ? `: ${description}` : ''}`,
  );
  return [text, ...choices].join('\n');
}

export function sayHowToAnswer({ command, session }: Target, request: AgentRequest): void {
  const which = [shortId(session), request.id];
  const answers = request.kind === 'question' ? request.questions.flatMap(() => ['--answer', 'NUMBER_OR_TEXT']) : [];
  tell(`It waits for:  ${suggest(command, 'approve', ...which, ...answers)}`);
  tell(`           or  ${suggest(command, 'deny', ...which)}`);
}

/** Numbers pick options; anything else is an answer in the person's own words. */
export function parseAnswer({ options, multiple }: Question, typed: string): string[] {
  const labels = typed
    .trim()
    .split(/[\s,]+/)
    .map((word) => (/^\d+$/.test(word) ? options[Number(word) - 1]?.label : undefined));
  const picked = labels.filter((label) => label !== undefined);
  return picked.length === labels.length && (multiple || picked.length === 1) ? picked : [typed];
}

/** Asks in the terminal. Gives nothing if input ends, or `signal` aborts, first. */
export async function askFor(request: AgentRequest, signal?: AbortSignal): Promise<Answer | undefined> {
  if (request.kind === 'question') return askQuestions(request.questions, signal);
  const always = request.kind === 'approval' && request.always;
  if (always) tell(`  Always: ${always}`, 'dim');
  const question = request.kind === 'plan' ? 'Go ahead?' : 'Allow?';
  const choice = await choose(question, always ? ['yes', 'no', 'always'] : ['yes', 'no'], signal);
  return choice && { decision: choice === 'no' ? 'deny' : 'allow', always: choice === 'always' || undefined };
}

async function askQuestions(questions: Question[], signal?: AbortSignal): Promise<Answer | undefined> {
  const answers: [string, string[]][] = [];
  for (const question of questions) {
    const takes = question.options.length === 0 ? 'text' : `${question.multiple ? 'numbers' : 'a number'} or text`;
    let line: string | undefined = '';
    while (line === '') line = await askLine(`${question.header ?? question.text} (${takes}):`, signal);
    if (line === undefined) return undefined;
    answers.push([question.id, parseAnswer(question, line)]);
  }
  return { decision: 'allow', answers: Object.fromEntries(answers) };
}
