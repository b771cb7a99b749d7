import { CATEGORIES, KINDS, ORIGINS } from "../../core/model/memory.ts";
import { call } from "../api.ts";
import { fill, h } from "../dom.ts";
import { button } from "../parts/button.ts";
import { type Choice, choicesOf, optionsOf, select } from "../parts/fields.ts";
import { icon } from "../parts/icon.ts";
import { currentRoute, go, type Route } from "../route.ts";
import type { View } from "../view.ts";
import { addMemory } from "./editor.ts";
import { isRanked } from "./find.ts";

const TYPING_PAUSE_MS = 250;

const ALL_PROJECTS: Choice = ["", "All projects"];
const ORDERS: Choice[] = [
  ["", "Newest"],
  ["strength", "Strongest"],
  ["recalls", "Most recalled"],
];

/** The search field and the filters. `onLeave` is called when the keyboard goes down from the field to the results. */
export function createToolbar(onLeave: () => void): Omit<View, "title"> {
  const search = searchField(onLeave);
  const filters = {
    project: filter("project", "Project", [ALL_PROJECTS]),
    kind: filter("kind", "Kind", [["", "Any kind"], ...choicesOf(KINDS)]),
    category: filter("category", "Category", [["", "Any category"], ...choicesOf(CATEGORIES)]),
    origin: filter("origin", "Origin", [["", "Any origin"], ...choicesOf(ORIGINS)]),
    order: filter("order", "Order", ORDERS),
  };
  const element = h(
    "search",
    { class: "toolbar" },
    h("div", { class: "query" }, icon("search"), search, h("kbd", { "aria-hidden": "true" }, "/")),
    button("Add", addMemory, { icon: "add", shortcut: "n", class: "primary" }),
    h("div", { class: "filters" }, Object.values(filters)),
  );

  async function loadProjects(): Promise<void> {
    // The results report a failure.
    const { projects } = await call("project.list", {}).catch(() => ({ projects: [] }));
    const choices = projects.map(({ name }): Choice => [name, name]);
    fill(filters.project, optionsOf([ALL_PROJECTS, ...choices], currentRoute().project));
  }

  function update(route: Route, stale: boolean): void {
    if (search.dataset.typing === undefined) search.value = route.q ?? "";
    for (const [name, control] of Object.entries(filters)) {
      const value = route[name as keyof typeof filters] ?? "";
      control.value = value;
      control.classList.toggle("set", value !== "");
    }
    filters.order.options[0].text = isRanked(route) ? "Best match" : ORDERS[0][1];
    if (stale) void loadProjects();
  }

  return { element, update };
}

function searchField(onLeave: () => void): HTMLInputElement {
  const label = "Search by meaning or by words";
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, "aria-keyshortcuts": "/" });
  let pause: ReturnType<typeof setTimeout> | undefined;
  const submit = (): void => {
    clearTimeout(pause);
    delete input.dataset.typing;
    const { q = "" } = currentRoute();
    if (input.value !== q) go({ q: input.value, page: undefined, id: undefined }, q ? "replace" : "assign");
  };
  input.addEventListener("input", () => {
    clearTimeout(pause);
    input.dataset.typing = "";
    pause = setTimeout(submit, TYPING_PAUSE_MS);
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") submit();
    if (event.key === "Escape" && input.value === "") input.blur();
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    onLeave();
  });
  return input;
}

function filter(name: keyof Route, label: string, choices: Choice[]): HTMLSelectElement {
  const control = select({ "aria-label": label }, choices);
  control.addEventListener("change", () => go({ [name]: control.value, page: undefined, id: undefined }));
  return control;
}
