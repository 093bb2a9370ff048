import { shellQuoted } from '../../protocol/format.ts';

/** Marks the hook's refusals, so that they are kept out of the transcript. */
export const CANCELLED_SCHEDULE = 'The user cancelled this schedule in Holdfast.';

/** Schedules that fall due together arrive as one prompt, a line or more each. */
const SCRIPT = `
const cancelled = JSON.parse(Buffer.from(process.argv[1], "base64"));
const { prompt } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
let rest = "\\n" + prompt + "\\n";
const found = cancelled.filter((text) => rest.includes("\\n" + text + "\\n"));
for (const text of found) while (rest.includes("\\n" + text + "\\n")) rest = rest.replace("\\n" + text + "\\n", "\\n");
if (found.length > 0 && rest.trim() === "") {
  console.error("${CANCELLED_SCHEDULE}");
  process.exit(2);
}
for (const text of found) console.log("If a schedule sent " + JSON.stringify(text) + ", ignore it. ${CANCELLED_SCHEDULE}");
`;

/**
 * Claude Code has no call that deletes a schedule. This hook drops the prompt of a cancelled one before it reaches the
 * model. It is a command, not a callback, so that it works while no server is up.
 */
export function hooksBlocking(prompts: string[]): Record<string, unknown> | null {
  if (prompts.length === 0) return null;
  const longestFirst = prompts.toSorted((one, other) => other.length - one.length);
  const command = [process.execPath, '-e', SCRIPT, Buffer.from(JSON.stringify(longestFirst)).toString('base64')];
  return { UserPromptSubmit: [{ hooks: [{ type: 'command', command: command.map(shellQuoted).join(' ') }] }] };
}
