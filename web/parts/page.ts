import { type Child, h } from "../dom.ts";
import { ago, dateOf } from "../format.ts";
import type { Route } from "../route.ts";
import type { View } from "../view.ts";
import type { Filter } from "./filters.ts";
import { Panel } from "./panel.ts";

interface Heading {
  title: string;
  purpose: string;
  /** It stands beside the title. */
  control?: Child;
}

/** A place that is read from top to bottom. */
export function page({ title, purpose, control }: Heading, ...content: Child[]): HTMLElement {
  return h("div", { class: "page" }, h("header", {}, h("h1", {}, title), h("p", {}, purpose), control), content);
}

/** A place that lists what `load` gives, under the filters for it. */
export function filteredPage(heading: Heading, filters: Filter[], load: (route: Route) => Promise<Child>): View {
  const list = new Panel(h("section", { "aria-label": heading.title }));
  const menus = filters.map((filter) => filter.element);
  return {
    title: heading.title,
    element: page(heading, h("div", { class: "filters" }, menus), list.element),
    update(route: Route, stale: boolean): void {
      for (const filter of filters) filter.update(route, stale);
      void list.show(() => load(route));
    },
  };
}

/** Pairs of a name and a value. One with no value is left out. */
export function factList(facts: Record<string, Child>): HTMLElement {
  const known = Object.entries(facts).filter(([, value]) => value);
  return h(
    "dl",
    { class: "facts" },
    known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/** Short facts on one line. */
export function dotted(...facts: Child[]): Child {
  return facts.filter(Boolean).map((fact, at) => [at > 0 && " · ", fact]);
}

/** How long ago, with the date for whoever points at it. */
export function timeAgo(time: string): HTMLElement {
  return h("time", { datetime: time, title: dateOf(time) }, ago(time));
}
