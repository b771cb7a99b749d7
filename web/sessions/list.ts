import type { SessionView } from "../../core/sessions/session-view.ts";
import { call } from "../api.ts";
import { type Child, h } from "../dom.ts";
import { counted } from "../format.ts";
import { onStep } from "../keyboard.ts";
import { badge } from "../parts/badges.ts";
import { Filter, ProjectFilter } from "../parts/filters.ts";
import { emptyState, nothingMatches } from "../parts/notice.ts";
import { dotted, timeAgo } from "../parts/page.ts";
import { pageOf, pager, windowOf } from "../parts/pager.ts";
import { Panel } from "../parts/panel.ts";
import { searchField } from "../parts/search-field.ts";
import { hrefOf, type Route, sessionHref } from "../route.ts";
import { previewText } from "../text/stored-text.ts";
import type { View } from "../view.ts";
import { outcomeOf, titleOf } from "./digest.ts";

/** The list as it was last shown, for a session to lead back to. */
export const lastList = { href: hrefOf({ view: "sessions" }), opened: "" };

export function sessionsView(): View {
  const results = new Panel(h("section", { class: "results", "aria-label": "Sessions" }));
  const search = searchField("Search the sessions", () => step(1));
  const branch = new Filter("branch", "Branch", "Any branch");
  const client = new Filter("client", "Client", "Any client");
  const filters = [
    new ProjectFilter(),
    branch,
    client,
    new Filter("shelf", "State", "Active", [["forgotten", "Forgotten"]]),
  ];
  const menus = filters.map((filter) => filter.element);
  const toolbar = h("search", { class: "toolbar" }, search.element, h("div", { class: "filters" }, menus));
  const element = h("div", { class: "browser sessions" }, toolbar, results.element);
  const rows = (): HTMLElement[] => [...results.element.querySelectorAll<HTMLElement>(".row")];

  async function load(route: Route): Promise<Child> {
    const found = await call("session.list", {
      project: route.project,
      branch: route.branch,
      client: route.client,
      query: route.q?.trim() || undefined,
      state: route.shelf === "forgotten" ? "forgotten" : "active",
      ...windowOf(pageOf(route)),
    });
    branch.offer(found.branches);
    client.offer(found.clients);
    const order = route.q?.trim() ? "the best match first" : "the last active first";
    const summary = `${counted(found.total, route.shelf === "forgotten" ? "forgotten session" : "session")}`;
    return [
      h("div", { class: "summary" }, h("h1", { "aria-live": "polite" }, summary, found.total > 1 && `, ${order}`)),
      found.total > 0 ? h("ol", { class: "rows" }, found.sessions.map(row)) : nothingFound(route),
      pager(pageOf(route), found.total),
    ];
  }

  async function update(route: Route, stale: boolean): Promise<void> {
    lastList.href = hrefOf(route);
    search.update(route);
    for (const filter of filters) filter.update(route, stale);
    await results.show(() => load(route));
    if (!stale) results.element.scrollTop = 0;
    // Back from a session, the keyboard goes on from its row.
    const opened = rows().find(({ dataset }) => dataset.focus === lastList.opened);
    lastList.opened = "";
    if (document.activeElement?.matches("main")) opened?.focus();
    (opened ?? rows()[0])?.setAttribute("tabindex", "0");
  }

  function step(by: number): void {
    const all = rows();
    all[all.findIndex((row) => row.matches(":focus")) + by]?.focus();
  }

  onStep(element, step);
  return { title: "Sessions", element, update };
}

function row(session: SessionView): HTMLElement {
  const { id, project, branch, client, files, scripted, last_active_at } = session;
  const outcome = outcomeOf(session);
  const edited = files.length > 0 && counted(files.length, "file");
  return h(
    "li",
    {},
    h(
      "a",
      { class: "row", href: sessionHref(id), "data-focus": id, tabindex: -1 },
      previewText(titleOf(session)),
      outcome && h("span", { class: "outcome" }, previewText(outcome)),
      h(
        "span",
        { class: "facts" },
        h("span", {}, dotted(project ?? "no project", branch, client, edited, timeAgo(last_active_at))),
        scripted && badge("scripted"),
      ),
    ),
  );
}

function nothingFound({ q, project, branch, client, shelf }: Route): HTMLElement {
  if (q || project || branch || client) return nothingMatches(hrefOf({ view: "sessions", shelf }));
  if (shelf)
    return emptyState("forget", "No forgotten sessions", "A session that you forget waits here, and can be restored.");
  return emptyState(
    "session",
    "No sessions yet",
    "Run `memory setup`. Your agents' sessions are then kept as you work.",
  );
}
