import { call } from "../api.ts";
import { type Child, h } from "../dom.ts";
import { isCommand, onStep } from "../keyboard.ts";
import { button } from "../parts/button.ts";
import { Panel } from "../parts/panel.ts";
import { currentRoute, go, hrefOf, type Route } from "../route.ts";
import type { View } from "../view.ts";
import { renderDetail } from "./detail.ts";
import { type Found, find, patternFor } from "./find.ts";
import { renderResults } from "./results.ts";
import { createToolbar } from "./toolbar.ts";

/** The results of a search or a listing, beside the memory that is open. */
export function memoriesView(): View {
  const results = new Panel(h("section", { class: "results", "aria-label": "Results" }));
  const detail = new Panel(h("article", { class: "detail" }));
  const toolbar = createToolbar(() => step(1));
  const closer = button("Close", close, { icon: "close", bare: true, shortcut: "Escape", class: "quiet close" });
  const side = h("aside", { "aria-label": "Memory" }, closer, detail.element);
  const element = h(
    "div",
    { class: "memories" },
    h("div", { class: "browser" }, toolbar.element, results.element),
    side,
  );
  const rows = (): HTMLElement[] => [...results.element.querySelectorAll<HTMLElement>(".row")];
  let shown: { listing?: string; id?: string } = {};
  let found: Promise<Found> | undefined;

  function update(route: Route, stale: boolean): void {
    const { id, ...wanted } = route;
    const listing = hrefOf(wanted);
    const relisted = stale || listing !== shown.listing;
    toolbar.update(route, stale);
    if (relisted) void list(wanted, listing !== shown.listing);
    side.hidden = id === undefined;
    if (id === undefined) detail.clear();
    if (id !== shown.id) detail.element.scrollTop = 0;
    if (id !== undefined && (relisted || id !== shown.id)) void detail.show(() => loadDetail(Number(id), route));
    shown = { listing, id };
    markOpenRow();
  }

  async function list(route: Route, fromTop: boolean): Promise<void> {
    await results.show(async () => {
      found = find(route);
      return renderResults(route, await found);
    });
    if (fromTop) results.element.scrollTop = 0;
    markOpenRow();
  }

  async function loadDetail(id: number, route: Route): Promise<Child> {
    const [memory, beside] = await Promise.all([call("show", { id }), found?.catch(() => undefined)]);
    const hit = beside?.ranked ? beside.memories.find((each) => each.id === id) : undefined;
    return renderDetail(memory, hit, patternFor(route, hit));
  }

  /** The list is one stop for Tab: the open row, or else the first. */
  function markOpenRow(): void {
    const all = rows();
    const open = all.find((row) => row.dataset.focus === shown.id);
    for (const row of all) {
      row.ariaCurrent = row === open ? "true" : null;
      row.tabIndex = row === (open ?? all[0]) ? 0 : -1;
    }
  }

  function step(by: number): void {
    const all = rows();
    const from = currentRoute().id ?? results.element.querySelector<HTMLElement>(".row:focus")?.dataset.focus;
    const row = all[all.findIndex(({ dataset }) => dataset.focus === from) + by];
    row?.focus();
    // In a narrow window an open memory covers the list, so there it waits for Enter.
    if (row && (currentRoute().id || matchMedia("(width > 60rem)").matches)) go({ id: row.dataset.focus }, "replace");
  }

  function close(): void {
    side.hidden = true;
    (rows().find((row) => row.ariaCurrent) ?? results.element).focus();
    go({ id: undefined });
  }

  onStep(element, step);
  element.addEventListener("keydown", (event) => {
    const row = event.target instanceof Element && event.target.closest<HTMLElement>(".row");
    if (event.key !== "Enter" || !row || !isCommand(event)) return;
    event.preventDefault();
    go({ id: row.dataset.focus });
    side.hidden = false;
    detail.element.focus();
  });

  return { title: "Memories", element, update };
}
