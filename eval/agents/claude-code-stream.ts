import * as z from "zod";
import { filledLines } from "../../platform/lines.ts";
import type { ToolCall } from "./agent.ts";
import { contextIn } from "./with-hooks.ts";

const count = z.number().default(0);
const result = z.object({
  type: z.literal("result"),
  is_error: z.boolean(),
  subtype: z.string().optional(),
  result: z.string().optional(),
  usage: z
    .object({
      input_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
      output_tokens: count,
    })
    .optional(),
});
const hookReply = z.object({
  subtype: z.literal("hook_response"),
  hook_event: z.enum(["SessionStart", "UserPromptSubmit"]),
  stdout: z.string(),
  exit_code: z.literal(0),
});
const message = z.object({ message: z.object({ content: z.array(z.unknown()) }) });
const toolUse = z.object({ type: z.literal("tool_use"), name: z.string(), input: z.record(z.string(), z.unknown()) });
const toolResult = z.object({
  type: z.literal("tool_result"),
  content: z.union([z.string(), z.array(z.object({ text: z.string().default("") }))]),
});

export interface Session {
  result: z.output<typeof result> | undefined;
  /** What hooks and tools gave the model. */
  given: string[];
  calls: ToolCall[];
}

/** Reads what `claude -p --output-format stream-json` printed. Lines of any other shape are passed over. */
export function sessionIn(stdout: string): Session {
  const events = filledLines(stdout).flatMap(({ text }): unknown[] => {
    try {
      return [JSON.parse(text)];
    } catch {
      return [];
    }
  });
  const blocks = allOf(message, events).flatMap((event) => event.message.content);
  return {
    result: allOf(result, events).at(-1),
    given: [
      ...allOf(hookReply, events).map((hook) => contextIn(hook.stdout)),
      ...allOf(toolResult, blocks).flatMap(({ content }) =>
        typeof content === "string" ? content : content.map(({ text }) => text),
      ),
    ],
    calls: allOf(toolUse, blocks),
  };
}

function allOf<Shape extends z.ZodType>(shape: Shape, values: readonly unknown[]): z.output<Shape>[] {
  return values.map((value) => shape.safeParse(value)).flatMap((parsed) => (parsed.success ? [parsed.data] : []));
}
