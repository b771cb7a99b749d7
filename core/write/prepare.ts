import { MemoryError } from "../errors.ts";
import { isMereQuestion } from "../language/question.ts";
import { isStatement, type Kind } from "../model/memory.ts";
import { scrubSecrets } from "../scrub/secrets.ts";

/** The text as it may be stored, and the kinds of secret that were taken out of it. */
export function prepareText(content: string, kind: Kind): { text: string; found: string[] } {
  const { text, found } = scrubSecrets(content);
  if (text.trim() === "") {
    throw new MemoryError(
      "refused",
      "Nothing was stored: all of the text is marked <private>. Leave the mark off what may be kept.",
    );
  }
  if (isStatement({ kind }) && isMereQuestion(text)) {
    throw new MemoryError(
      "refused",
      "Nothing was stored: this is a question, not something to remember. Store its answer, or recall it.",
    );
  }
  return { text: text.trim(), found };
}
