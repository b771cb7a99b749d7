import type { MemoryView } from "../../core/model/view.ts";
import type { Recalled } from "../../core/operations/recall.ts";
import { type Child, h } from "../dom.ts";
import { ago, counted, percent, preview } from "../format.ts";
import { badgesOf } from "../parts/badges.ts";
import { button } from "../parts/button.ts";
import { emptyState, warning } from "../parts/notice.ts";
import { pageOf, pager } from "../parts/pager.ts";
import { go, hrefOf, type Route } from "../route.ts";
import { addMemory } from "./editor.ts";
import { type Found, RANKABLE } from "./find.ts";
import { scoreBar } from "./score.ts";
import { shelfOf } from "./shelves.ts";

export function renderResults(route: Route, found: Found): Child {
  const rows = found.memories.map((memory) => h("li", {}, row(route, memory)));
  return [
    summary(route, found),
    found.ranked && found.partial.map(warning),
    rows.length > 0 ? h("ol", { class: "rows" }, rows) : nothingFound(route),
    !found.ranked && pager(pageOf(route), found.total),
  ];
}

function summary(route: Route, found: Found): HTMLElement {
  const { name } = shelfOf(route);
  const query = route.q?.trim();
  const text = found.ranked
    ? `${counted(found.memories.length, "result")}, ranked as an agent gets them`
    : [
        counted(found.total, `${name} memory`, `${name} memories`),
        route.agent && `by ${route.agent}`,
        query && "with this exact text",
      ]
        .filter(Boolean)
        .join(" ");
  const other = found.ranked
    ? button("Match exact text", () => go({ exact: "1" }), { class: "link", "data-focus": "mode" })
    : name === "active" && button("Rank by meaning", () => go(RANKABLE), { class: "link", "data-focus": "mode" });
  return h("div", { class: "summary" }, h("h1", { "aria-live": "polite" }, text), query && other);
}

function row(route: Route, memory: MemoryView | Recalled): HTMLElement {
  const { id, content, project, speaker, created_at } = memory;
  const facts = [`#${id}`, project ?? "global", speaker, ago(created_at)].filter(Boolean).join(" · ");
  return h(
    "a",
    { class: "row", href: hrefOf({ ...route, id: String(id) }), "data-focus": id },
    h("span", { class: "text", dir: "auto" }, preview(content)),
    h("span", { class: "facts" }, h("span", {}, facts), badgesOf(memory)),
    "score" in memory ? scoreBar(memory) : strengthBar(memory),
  );
}

function strengthBar({ strength }: MemoryView): HTMLElement {
  return h(
    "span",
    { class: "gauge", title: "Strength" },
    percent(strength),
    h("span", { class: "bar" }, h("span", { "data-signal": "strength", "--share": strength })),
  );
}

function nothingFound(route: Route): HTMLElement {
  const shelf = shelfOf(route);
  const { q, project, kind, category, origin, agent } = route;
  if (q || project || kind || category || origin || agent) {
    const clear = h("a", { class: "button", href: hrefOf({ shelf: route.shelf }) }, "Clear the search and filters");
    return emptyState("search", "Nothing matches", "Try other words, or fewer filters.", clear);
  }
  const add = shelf.name === "active" && button("Add a memory", addMemory, { class: "primary" });
  return emptyState(shelf.icon, `No ${shelf.name} memories`, shelf.explanation, add);
}
