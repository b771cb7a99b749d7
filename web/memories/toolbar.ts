import { CATEGORIES, KINDS, ORIGINS } from "../../core/model/memory.ts";
import { h } from "../dom.ts";
import { button } from "../parts/button.ts";
import { type Choice, choicesOf } from "../parts/fields.ts";
import { Filter, ProjectFilter } from "../parts/filters.ts";
import { searchField } from "../parts/search-field.ts";
import type { Route } from "../route.ts";
import type { View } from "../view.ts";
import { addMemory } from "./editor.ts";
import { isRanked } from "./find.ts";

const PERIODS: Choice[] = [
  ["1", "Last 24 hours"],
  ["7", "Last 7 days"],
  ["30", "Last 30 days"],
  ["365", "Last 12 months"],
];
const ORDERS: Choice[] = [
  ["strength", "Strongest"],
  ["recalls", "Most recalled"],
];

/** The search field and the filters. `onLeave` is called when the keyboard goes down from the field to the results. */
export function createToolbar(onLeave: () => void): Omit<View, "title"> {
  const search = searchField("Search by meaning or by words", onLeave);
  const order = new Filter("order", "Order", "Newest", ORDERS);
  const filters = [
    new ProjectFilter(),
    new Filter("kind", "Kind", "Any kind", choicesOf(KINDS)),
    new Filter("category", "Category", "Any category", choicesOf(CATEGORIES)),
    new Filter("origin", "Origin", "Any origin", choicesOf(ORIGINS)),
    new Filter("days", "Time", "Any time", PERIODS),
    order,
  ];
  const element = h(
    "search",
    { class: "toolbar" },
    search.element,
    button("Add", addMemory, { icon: "add", shortcut: "n", class: "primary" }),
    h(
      "div",
      { class: "filters" },
      filters.map((filter) => filter.element),
    ),
  );

  function update(route: Route, stale: boolean): void {
    search.update(route);
    for (const filter of filters) filter.update(route, stale);
    order.element.options[0].text = isRanked(route) ? "Best match" : "Newest";
  }

  return { element, update };
}
