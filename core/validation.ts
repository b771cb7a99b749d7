import type { z } from "zod";
import { MemoryError } from "./errors.ts";

/** Checks input against its declaration. The first fault is reported, with the name of the field that has it. */
export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const quick = schema.safeParse(input);
  if (quick.success) return quick.data;
  const [issue] = (schema.safeParse(input, { error: wording, reportInput: true }).error ?? quick.error).issues;
  const field = issue.path.join(".") || "the input";
  const tooLarge = issue.code === "custom" && issue.params?.tooLarge === true;
  throw new MemoryError(tooLarge ? "too_large" : "invalid", `${field} ${issue.message}${given(issue)}.`);
}

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "is missing" : `must be of type ${issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "too_big":
      return `is over the limit of ${issue.maximum}${issue.origin === "string" ? " characters" : ""}`;
    case "too_small":
      return issue.origin === "array" ? "is empty" : `must be at least ${issue.minimum}`;
    default:
      return "is not valid";
  }
}

/** Short values are shown. Long ones may be somebody's text, which errors do not repeat. */
function given({ input }: z.core.$ZodIssue): string {
  const short = typeof input === "string" ? input.length > 0 && input.length <= 40 : Number.isFinite(input);
  return short ? ` (got ${JSON.stringify(input)})` : "";
}
