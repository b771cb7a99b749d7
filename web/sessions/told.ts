import type { HookEvent } from "../../core/injection/hook-events.ts";
import { isCurrent, isDigest } from "../../core/model/memory.ts";
import type { ToldView } from "../../core/sessions/told.ts";
import { type Child, h } from "../dom.ts";
import { capitalised, dateOf } from "../format.ts";
import { forget, muteButton } from "../memories/actions.ts";
import { badgesOf, isTeams } from "../parts/badges.ts";
import { button } from "../parts/button.ts";
import { emptyState } from "../parts/notice.ts";
import { dotted } from "../parts/page.ts";
import { memoryHref, sessionHref } from "../route.ts";
import { foldedText, previewText } from "../text/stored-text.ts";
import { renderDigest } from "./digest.ts";

const OCCASIONS: Partial<Record<HookEvent, string>> = {
  "session-start": "At the start",
  "subagent-start": "At a subagent's start",
  prompt: "On a prompt",
  tool: "After a file was opened",
  "tool-failure": "After a command failed",
};

/** What the hooks told a session, under each occasion on which they spoke. */
export function renderTold(told: readonly ToldView[]): Child {
  if (told.length === 0) {
    const message =
      "The hooks had nothing to say, or it was imported. What they tell is kept for 30 days, on this machine.";
    return emptyState("told", "It was told nothing", message);
  }
  const occasions = Map.groupBy(told, ({ at, event, subagent }) => `${at} ${event} ${subagent}`);
  return [
    h("p", { class: "hint" }, "These are the memories as they stand now. Of a long one, a hook gives only a part."),
    [...occasions.values()].map(renderOccasion),
  ];
}

function renderOccasion(items: ToldView[]): HTMLElement {
  const [{ at, event, subagent, prompt }] = items;
  const title = OCCASIONS[event] ?? capitalised(event);
  const where = subagent && event !== "subagent-start" && "in a subagent";
  return h(
    "div",
    { class: "occasion", role: "group", "aria-label": title },
    h("header", {}, h("h2", {}, title), h("span", { class: "hint" }, dotted(dateOf(at), where))),
    prompt && h("blockquote", {}, previewText(prompt)),
    h("ul", { class: "cards" }, items.map(renderItem)),
  );
}

function renderItem({ at, why, memory }: ToldView): HTMLElement {
  const { id, content, thread } = memory;
  const source =
    thread !== null && h("a", { href: sessionHref(thread, isDigest(memory) ? undefined : id) }, "its session");
  const within = (name: string): { "data-focus": string } => ({ "data-focus": `${name} ${id} ${at}` });
  const isChangeable = isCurrent(memory) && !isTeams(memory);
  return h(
    "li",
    { class: (memory.muted || !isCurrent(memory)) && "withdrawn" },
    h("h3", {}, capitalised(why), badgesOf(memory)),
    isDigest(memory) ? renderDigest(content) : foldedText(content),
    h(
      "footer",
      {},
      h("span", { class: "hint" }, dotted(h("a", { href: memoryHref(id) }, `#${id}`), source)),
      // A digest only quotes its session, and goes with that.
      isChangeable && !isDigest(memory) && button("Wrong: forget it", () => forget([id]), within("forget")),
      isChangeable && muteButton(memory, within("mute")),
    ),
  );
}
