import type { Overview } from "../core/operations/overview.ts";
import type { Viewer } from "../http/dashboard/app.ts";
import { call } from "./api.ts";
import { h } from "./dom.ts";
import { showShortcuts } from "./keyboard.ts";
import { filterOf, isRanked } from "./memories/find.ts";
import { SHELVES, shelfOf } from "./memories/shelves.ts";
import { button } from "./parts/button.ts";
import { type IconName, icon } from "./parts/icon.ts";
import { hrefOf, type Route } from "./route.ts";
import { onStatus, refreshStatus, workOf } from "./status/watch.ts";
import { announceChange, type View } from "./view.ts";

interface Place {
  title: string;
  icon: IconName;
  route: Route;
  count?(overview: Overview): number;
  /** What it counts waits for the person. */
  urgent?: true;
}

const STATUS: Place = { title: "Status", icon: "status", route: { view: "status" } };

const GROUPS: Record<string, Place[]> = {
  Memories: SHELVES.map(({ name, title, icon }) => ({
    title,
    icon,
    route: { shelf: name },
    count: ({ memories }) => memories[name],
  })),
  Work: [
    { title: "Sessions", icon: "session", route: { view: "sessions" }, count: ({ sessions }) => sessions },
    { title: "Lessons", icon: "lesson", route: { view: "lessons" }, count: ({ lessons }) => lessons },
  ],
  Control: [
    {
      title: "Rules to approve",
      icon: "approve",
      route: { view: "review" },
      count: ({ rules_to_review }) => rules_to_review,
      urgent: true,
    },
    { title: "Conflicts", icon: "conflict", route: { view: "conflicts" }, count: ({ conflicts }) => conflicts },
    { title: "Agents", icon: "agent", route: { view: "agents" } },
    STATUS,
  ],
};

export function createSidebar({ user, agent }: Viewer): Omit<View, "title"> {
  const links = Object.values(GROUPS)
    .flat()
    .map((place) => {
      const count = h("span", { class: place.urgent ? "count urgent" : "count" });
      return { place, count, link: h("a", { onclick: reloadIfHere }, icon(place.icon), place.title, " ", count) };
    });
  const groups = Object.entries(GROUPS).map(([title, places]) => [
    h("h2", {}, title),
    links.filter(({ place }) => places.includes(place)).map(({ link }) => link),
  ]);
  // In a narrow window each of these starts a row.
  const rows = [h("div", {}, groups[0]), h("div", {}, groups.slice(1))];
  const element = h(
    "header",
    { class: "sidebar" },
    h("a", { class: "brand", href: "#" }, h("img", { src: "/icon.svg", alt: "" }), "memory"),
    h("nav", { "aria-label": "Pages" }, rows),
    h(
      "div",
      { class: "viewer" },
      h("span", {}, agent === null ? user : `${user}, as ${agent}`),
      button("Keyboard shortcuts", showShortcuts, { icon: "keys", bare: true, shortcut: "?", class: "quiet" }),
      button("Switch between light and dark", switchTheme, { icon: "theme", bare: true, class: "quiet" }),
    ),
  );
  applyTheme();

  onStatus((status) => {
    const hasProblem = Boolean(status.sync?.problems.length);
    for (const { count } of links.filter(({ place }) => place === STATUS)) {
      count.textContent = hasProblem ? "sync problem" : (workOf(status) ?? "");
      count.classList.toggle("urgent", hasProblem);
    }
  });

  let counted: Route = {};

  /** Each count is what its link would list. A search by meaning has no such number, so then the shelves show none. */
  async function recount(route: Route): Promise<void> {
    counted = route;
    const narrowed = narrowingOf(route);
    // The page beside it reports a failure.
    const overview = await call("overview", filterOf(narrowed)).catch(() => undefined);
    if (counted !== route) return;
    for (const { place, count } of links.filter(({ place }) => place.count)) {
      const number = overview && !(place.route.shelf && isRanked(narrowed)) ? place.count?.(overview) : 0;
      count.textContent = number ? number.toLocaleString("en") : "";
    }
  }

  function update(route: Route, stale: boolean): void {
    const view = route.view === "session" ? "sessions" : route.view;
    for (const { place, link } of links) {
      const isHere = view ? place.route.view === view : place.route.shelf === shelfOf(route).name;
      // Another shelf is searched and filtered as this one is. The link to this one starts afresh.
      const kept = place.route.shelf && !isHere ? narrowingOf(route) : { project: route.project };
      link.href = hrefOf({ ...kept, ...place.route });
      if (isHere && !link.ariaCurrent) link.scrollIntoView({ block: "nearest", inline: "center" });
      link.ariaCurrent = isHere ? "page" : null;
    }
    if (stale || hrefOf({ ...route, id: "" }) !== hrefOf({ ...counted, id: "" })) void recount(route);
    if (stale && view !== "status") refreshStatus().catch(() => {});
  }

  return { element, update };
}

/** The search and the filters that are set on the memories. Elsewhere only the project carries over. */
function narrowingOf(route: Route): Route {
  return route.view ? { project: route.project } : { ...route, shelf: undefined, page: undefined, id: undefined };
}

/** A link to where one already is changes no address, so nothing else would load it again. */
function reloadIfHere({ currentTarget }: Event): void {
  if (currentTarget instanceof HTMLAnchorElement && currentTarget.href === location.href) announceChange();
}

function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  if ((localStorage.getItem("theme") ?? system) !== system) localStorage.removeItem("theme");
  else localStorage.setItem("theme", system === "dark" ? "light" : "dark");
  applyTheme();
}

function applyTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
}
