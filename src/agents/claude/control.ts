import { randomUUID } from 'node:crypto';
import type { SDKControlRequest } from '@anthropic-ai/claude-agent-sdk';
import { PendingCalls } from '../pending-calls.ts';
import type { Frame } from './frames.ts';
import type { ClaudeLink } from './memory.ts';

/** Calls that work but are missing from the SDK's types. Each has a test on the real binary, to fail on an upgrade. */
type UntypedRequest =
  | { subtype: 'set_cwd'; path: string; trust_accepted?: true; trusted_directory?: string }
  | { subtype: 'interrupt'; cancel_queued?: boolean; cancel_loop_wakeups: boolean };

type ControlRequest = SDKControlRequest['request'] | UntypedRequest;

/** Claude Code's control channel: the same frames that the Agent SDK's `Query` writes, typed by the SDK. */
export class Control {
  readonly #link: ClaudeLink;
  readonly #calls: PendingCalls;

  constructor(link: ClaudeLink) {
    this.#link = link;
    this.#calls = new PendingCalls(link.closed);
  }

  call(request: ControlRequest): Promise<unknown> {
    return this.#calls.call((id) => this.tell(request, id));
  }

  /** A call whose answer nobody waits for. */
  tell(request: ControlRequest, id: string = randomUUID()): void {
    this.#link.write({ type: 'control_request', request_id: id, request });
  }

  /** May be repeated. Each answer lists the process's schedules. */
  initializeRequest(): ControlRequest {
    return {
      subtype: 'initialize',
      appendSystemPrompt: this.#link.memory.launch.appendedPrompt,
      // A recorded prompt would ignore a change to ours when the conversation is resumed.
      systemPromptSnapshot: false,
      forwardSubagentText: true,
      // Without this, an interrupt kills background subagents.
      perTaskStopAffordance: true,
    };
  }

  settle({ response }: Frame<'control_response'>): void {
    if (response.subtype === 'success') this.#calls.resolve(response.request_id, response.response ?? {});
    else this.#calls.reject(response.request_id, new Error(response.error));
  }
}
