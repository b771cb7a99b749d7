import { scrubSecrets } from "../scrub/secrets.ts";
import { withoutBlocks } from "./tags.ts";

/** Of a longer message, mostly a pasted log, the start and the end are kept. */
const MESSAGE_LENGTH = 32_000;
const TAIL_LENGTH = 8_000;

function clip(text: string): string {
  if (text.length <= MESSAGE_LENGTH) return text;
  const gap = "\n[… the middle of this message was not captured …]\n";
  return text.slice(0, MESSAGE_LENGTH - TAIL_LENGTH - gap.length) + gap + text.slice(-TAIL_LENGTH);
}

/** A message as it may be kept: free of secrets, `<private>` text and what we injected ourselves. It may be empty. */
export function spokenText(message: string): string {
  return clip(scrubSecrets(withoutBlocks("recalled-data", message).trim()).text.trim());
}
