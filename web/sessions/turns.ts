import type { MessageView, ShownSession } from "../../core/sessions/show-session.ts";
import { type Child, h } from "../dom.ts";
import { capitalised, counted, dateOf } from "../format.ts";
import { dotted } from "../parts/page.ts";
import { pageAt, pager } from "../parts/pager.ts";
import { memoryHref } from "../route.ts";
import { foldedText, storedText } from "../text/stored-text.ts";

/** One page of the conversation, in order. `sought` is the message that the reader came for. */
export function renderTurns({ turns, offset, messages }: ShownSession, sought?: number): Child {
  const items = turns
    .flatMap(({ request, replies }) => [...(request ? [request] : []), ...replies])
    .map((message) => renderMessage(message, message.id === sought));
  return [h("ol", { class: "turns", start: offset + 1 }, items), pager(pageAt(offset), messages)];
}

function renderMessage(message: MessageView, isSought: boolean): HTMLElement {
  const { id, content, speaker, created_at, context_paths } = message;
  const edited =
    context_paths.length > 0 && h("span", { title: context_paths.join("\n") }, counted(context_paths.length, "file"));
  const link = h("a", { href: memoryHref(id), "aria-label": `Open memory ${id}` }, `#${id}`);
  return h(
    "li",
    { class: speaker === "user" && "request", "aria-current": isSought && "true", tabindex: isSought && -1 },
    h(
      "header",
      {},
      h("h2", {}, voiceOf(message)),
      h("span", { class: "hint" }, dotted(dateOf(created_at), edited, link)),
    ),
    isSought ? storedText(content) : foldedText(content),
  );
}

function voiceOf({ kind, ref, speaker }: MessageView): string {
  if (kind === "recap") return "Summary at a compaction";
  if (ref?.startsWith("plan:")) return "Plan";
  return speaker === "user" ? "You" : capitalised(speaker ?? "message");
}
