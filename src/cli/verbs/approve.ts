import type { Command } from 'commander';
import { HoldfastError } from '../../protocol/errors.ts';
import type { AgentRequest, Answer } from '../../protocol/requests.ts';
import { refuseAgent } from '../guard.ts';
import { findTarget, sessionVerb } from '../naming.ts';
import { report } from '../output.ts';
import { repeated } from '../parsers.ts';
import { spelledOut } from '../plain.ts';
import { askFor, findRequest, parseAnswer, showRequest, titleOf } from '../requests.ts';

interface Options {
  always?: boolean;
  answer?: string[];
}

export function register(program: Command): void {
  sessionVerb(program, 'approve', 'allow a tool call, accept a plan, or answer questions')
    .argument('[request]', 'which, if more than one is open')
    .option('--always', 'allow calls like it from now on, where the agent offers that')
    .option('--answer <text>', "an option's number, or your own words; once for each question", repeated)
    .action(async (name: string, requestName: string | undefined, options: Options, command: Command) => {
      refuseAgent('approve or answer a request');
      const target = await findTarget(command, name);
      const request = findRequest(target, requestName);
      const answer = await answerTo(request, options);
      const done = await target.api.answerRequest({ ...answer, sessionId: target.sessionId, requestId: request.id });
      report(command, done, `${request.kind === 'question' ? 'Answered' : 'Approved'} ${spelledOut(titleOf(request))}`);
    });
}

async function answerTo(request: AgentRequest, { always, answer: typed = [] }: Options): Promise<Answer> {
  if (request.kind !== 'question') {
    if (typed.length === 0) return { decision: 'allow', always };
    throw new HoldfastError('invalid_request', `--answer: the open request is no question, but ${titleOf(request)}`);
  }
  const { questions } = request;
  if (typed.length === questions.length) {
    const answers = questions.map((question, at) => [question.id, parseAnswer(question, typed[at] ?? '')]);
    return { decision: 'allow', answers: Object.fromEntries(answers) };
  }
  showRequest(request);
  const answer = typed.length === 0 && (await askFor(request));
  if (answer) return answer;
  throw new HoldfastError('invalid_request', `Give --answer once for each question; there are ${questions.length}.`);
}
