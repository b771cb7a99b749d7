import { type Child, h } from "../dom.ts";
import { ago, dateOf } from "../format.ts";

/** A place that is read from top to bottom. `control` stands beside its title. */
export function page(heading: { title: string; purpose: string; control?: Child }, ...content: Child[]): HTMLElement {
  const { title, purpose, control } = heading;
  return h("div", { class: "page" }, h("header", {}, h("h1", {}, title), h("p", {}, purpose), control), content);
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
