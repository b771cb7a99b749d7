import { linesOf } from "../../core/capture/digest/digest-lines.ts";
import type { SessionView } from "../../core/sessions/session-view.ts";
import { h } from "../dom.ts";
import { factList } from "../parts/page.ts";
import { inlineText, storedText } from "../text/stored-text.ts";

/** What a session is called: the first thing that was asked in it. */
export function titleOf({ digest, id }: SessionView): string {
  if (digest === null) return id;
  return linesOf(digest)[0]?.text ?? digest;
}

export function outcomeOf({ digest }: SessionView): string | undefined {
  return linesOf(digest ?? "").find(({ label }, at) => at > 0 && label === "Outcome")?.text;
}

/** Its lines under their labels. One that a person has rewritten is shown as it stands. */
export function renderDigest(digest: string): HTMLElement {
  const lines = linesOf(digest);
  if (lines.length < digest.split("\n").length) return storedText(digest);
  const byLabel = [...Map.groupBy(lines, ({ label }) => label)].map(([label, some]) => [
    label,
    some.map(({ text }) => h("p", { class: "content", dir: "auto" }, inlineText(text))),
  ]);
  return factList(Object.fromEntries(byLabel));
}
