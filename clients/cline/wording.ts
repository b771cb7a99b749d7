/** What Cline calls its tools, and writes around its person's words. */
import type { SessionEvent } from "../../core/capture/events.ts";
import { contentOf, withoutBlocks } from "../../core/capture/tags.ts";
import { fieldsIn, listIn, textIn, valueIn, wordsIn } from "../fields.ts";
import { type EndedCall, eventsOfCall, exitIn, type Tools } from "../tool-calls.ts";

export const TOOLS: Tools = {
  command: "run_commands|execute_command",
  read: "read_files|read_file",
  edit: "editor|apply_patch|write_to_file|replace_in_file",
};

const EXIT = /^\[?Command (?:exited with|failed with exit|executed successfully \(exit) code (\d+).*$/m;
const NOT_RUN = /^(?:The user denied|Skipping tool|Command is still running)/m;

/** The person's words, if a text has them in one of their tags. */
export function taggedText(text: string): string | undefined {
  const bare = text.replace(/<(user_input|user_command)\s[^<>]*>/, "<$1>");
  const tag = /<(user_input|user_command|task|feedback|user_message|answer)>/.exec(bare)?.[1];
  const words = tag && contentOf(tag, bare);
  return (
    words &&
    withoutBlocks("mode_notice", words)
      .replace(/ \(see below for \w+ content\)/g, "")
      .trim()
  );
}

export function typedText(text: string): string {
  return /^\s*(?:<hook_context|<environment_details>)/.test(text)
    ? ""
    : (taggedText(text) ?? (/^\s*[<[#]/.test(text) ? "" : text));
}

/** Today's tools take several commands or files at once, and give a result for each. */
export function eventsOfTool(call: Omit<EndedCall, "output">, result: unknown): SessionEvent[] {
  const input = Object.fromEntries(
    Object.entries(fieldsIn(call.input) ?? {}).map(([name, value]) => [name, valueIn(value)]),
  );
  const results = listIn([valueIn(result)].flat()).filter((each) => "success" in each);
  const ended = (more: Partial<EndedCall>, output: string): SessionEvent[] =>
    NOT_RUN.test(output.slice(0, 200))
      ? []
      : eventsOfCall(TOOLS, {
          ...call,
          input,
          ...more,
          exit: exitIn(output, EXIT),
          output: output.replace(EXIT, "").replace(/^(?:\[stderr\]|Output:|Command executed\.)$/gm, ""),
        });
  if (call.name !== "run_commands")
    return ended({ failed: call.failed || results.some(({ success }) => !success) || undefined }, wordsIn(result));
  return results.flatMap(({ query, result: output, error, success }, index) =>
    ended(
      { input: { command: query }, failed: !success, id: call.id && `${call.id} ${index}` },
      textIn(output, error) ?? "",
    ),
  );
}
