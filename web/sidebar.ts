import type { Counts } from "../core/operations/list.ts";
import type { Viewer } from "../http/dashboard/app.ts";
import { call } from "./api.ts";
import { h } from "./dom.ts";
import { showShortcuts } from "./keyboard.ts";
import { SHELVES, shelfOf } from "./memories/shelves.ts";
import { button } from "./parts/button.ts";
import { type IconName, icon } from "./parts/icon.ts";
import { hrefOf, type Route } from "./route.ts";
import type { View } from "./view.ts";

interface Place {
  title: string;
  icon: IconName;
  route: Route;
  count?(counts: Counts): number;
}

const MEMORIES: Place[] = SHELVES.map(({ name, title, icon, filter: { state } }) => ({
  title,
  icon,
  route: { shelf: name },
  count: state === "all" ? undefined : (counts) => counts.states[state],
}));

const CONTROL: Place[] = [
  { title: "Rules to approve", icon: "approve", route: { view: "review" }, count: (counts) => counts.rules_to_review },
  { title: "Agents", icon: "agent", route: { view: "agents" } },
];

export function createSidebar({ user, agent }: Viewer): Omit<View, "title"> {
  const links = [...MEMORIES, ...CONTROL].map((place) => {
    const count = h("span", { class: place.route.view ? "count urgent" : "count" });
    return { place, count, link: h("a", {}, icon(place.icon), place.title, count) };
  });
  const group = (title: string, places: Place[]): HTMLElement[] => [
    h("h2", {}, title),
    ...links.filter(({ place }) => places.includes(place)).map(({ link }) => link),
  ];
  const element = h(
    "header",
    { class: "sidebar" },
    h("a", { class: "brand", href: "#" }, h("img", { src: "/icon.svg", alt: "" }), "memory"),
    h("nav", { "aria-label": "Pages" }, group("Memories", MEMORIES), group("Control", CONTROL)),
    h(
      "div",
      { class: "viewer" },
      h("span", {}, agent === null ? user : `${user}, as ${agent}`),
      button("Keyboard shortcuts", showShortcuts, { icon: "keys", bare: true, shortcut: "?", class: "quiet" }),
      button("Switch between light and dark", switchTheme, { icon: "theme", bare: true, class: "quiet" }),
    ),
  );
  applyTheme();

  async function recount(): Promise<void> {
    // The page beside it reports a failure.
    const counts = await call("count", {}).catch(() => undefined);
    for (const { place, count } of links) {
      const number = counts && place.count?.(counts);
      count.textContent = number ? number.toLocaleString("en") : "";
    }
  }

  function update(route: Route, stale: boolean): void {
    for (const { place, link } of links) {
      const isHere = route.view ? place.route.view === route.view : place.route.shelf === shelfOf(route).name;
      link.href = hrefOf({ project: route.project, ...place.route });
      link.ariaCurrent = isHere ? "page" : null;
    }
    if (stale) void recount();
  }

  return { element, update };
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
