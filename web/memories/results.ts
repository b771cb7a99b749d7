import type { MemoryView } from "../../core/model/view.ts";
import type { Recalled } from "../../core/operations/recall.ts";
import { type Child, h } from "../dom.ts";
import { ago, counted, percent } from "../format.ts";
import { badgesOf } from "../parts/badges.ts";
import { button } from "../parts/button.ts";
import { emptyState, nothingMatches, warning } from "../parts/notice.ts";
import { pageOf, pager } from "../parts/pager.ts";
import { purgeMatches } from "../purge.ts";
import { go, hrefOf, type Route } from "../route.ts";
import { previewText } from "../text/stored-text.ts";
import { addMemory } from "./editor.ts";
import { type Found, filterOf, patternFor } from "./find.ts";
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
  const by = route.agent ? ` by ${route.agent}` : "";
  const ranking = route.order
    ? "found by meaning"
    : name === "active"
      ? "ranked as an agent gets them"
      : `among the ${name}`;
  const text = found.ranked
    ? `${counted(found.memories.length, "result")}${by}, ${ranking}`
    : `${counted(found.total, `${name} memory`, `${name} memories`)}${by}${query ? " with this exact text" : ""}`;
  const mode = { class: "link", "data-focus": "mode" };
  const others = found.ranked
    ? button("Match exact text", () => go({ exact: "1" }), mode)
    : [
        button("Purge all that holds it…", () => purgeMatches(query ?? ""), { class: "link" }),
        button("Rank by meaning", () => go({ exact: undefined, page: undefined }), mode),
      ];
  return h("div", { class: "summary" }, h("h1", { "aria-live": "polite" }, text), query && others);
}

function row(route: Route, memory: MemoryView | Recalled): HTMLElement {
  const { id, content, project, speaker, created_at } = memory;
  const facts = [`#${id}`, project ?? "global", speaker, ago(created_at)].filter(Boolean).join(" · ");
  return h(
    "a",
    { class: "row", href: hrefOf({ ...route, id: String(id) }), "data-focus": id },
    previewText(content, patternFor(route, memory)),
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
  if (route.q || Object.values(filterOf(route)).some(Boolean)) return nothingMatches(hrefOf({ shelf: route.shelf }));
  const add = shelf.name === "active" && button("Add a memory", addMemory, { class: "primary" });
  return emptyState(shelf.icon, `No ${shelf.name} memories`, shelf.explanation, add);
}
