import { isDigest } from "../../core/model/memory.ts";
import type { MemoryView } from "../../core/model/view.ts";
import { type Child, h } from "../dom.ts";

export function badge(text: Child, tone: "plain" | "accent" | "good" | "warn" | "bad" = "plain"): HTMLElement {
  return h("span", { class: `badge ${tone}` }, text);
}

export function isTeams({ space }: MemoryView): boolean {
  return space.startsWith("team:");
}

/** Whatever sets a memory apart from an active, shared note. */
export function badgesOf(memory: MemoryView): Child {
  const { kind, approved, state, pinned, muted, visibility, user_id } = memory;
  return [
    kind === "rule" && (approved ? badge("approved rule", "good") : badge("unapproved rule", "warn")),
    kind !== "note" && kind !== "rule" && badge(isDigest(memory) ? "digest" : kind),
    state !== "active" && badge(state, state === "forgotten" ? "bad" : "warn"),
    memory.outdated_since && badge("outdated", "warn"),
    pinned && badge("pinned", "accent"),
    muted && badge("muted", "warn"),
    visibility === "private" && badge("private"),
    isTeams(memory) && badge(`team · ${user_id}`, "accent"),
  ];
}
