import type { Adapter } from '../../src/agents/adapter.ts';
import type { Capabilities } from '../../src/protocol/agents.ts';
import type { SettingsPatch } from '../../src/protocol/settings.ts';
import type { Reply } from '../../src/testing/index.ts';

/** What the suite must know of one real agent: how its model calls its tools, and what it cannot do. */
export interface Profile {
  adapter: Adapter;
  /** Settings under which `command` and `shell` run with no approval. */
  unasked: SettingsPatch;
  /** Runs a command and waits for it. */
  command(command: string): Reply;
  /** Creates a file, which needs approval under the default settings. */
  write(path: string): Reply;
  /** Starts a command in the background. */
  shell?(command: string): Reply;
  /** Starts a subagent in the background, whose model gives these replies. */
  subagent?(...replies: Reply[]): Reply;
  /** Asks the user to choose, under `settings`. */
  question?: { settings: SettingsPatch; reply(text: string, labels: string[]): Reply };
  /** Has a conversation of one prompt in the agent's own program, outside Holdfast. */
  inTerminal?(rig, prompt: string): Promise<void>;
  /** A model other than the default that has the efforts `low` and `high`, and its name in a request. */
  model: { id: string; requested: string };
  effortIn(requestBody): string | undefined;
  /** The reason for each case that it cannot pass, by the case's name. */
  skips: Record<string, string>;
}

export interface Case {
  /** Also its row in docs/agents.md. */
  name: string;
  /** An agent runs the case exactly when its adapter declares this. */
  needs?: Exclude<keyof Capabilities, 'settings'>;
  run(agent: Profile): Promise<void>;
}
