import type { EdgeKind } from "../../core/model/edge.ts";
import type { MemoryView } from "../../core/model/view.ts";
import type { Shown } from "../../core/operations/show.ts";
import { call } from "../api.ts";
import { type Child, h } from "../dom.ts";
import { emptyState } from "../parts/notice.ts";
import { dotted } from "../parts/page.ts";
import { Panel } from "../parts/panel.ts";
import { memoryHref } from "../route.ts";
import { previewText } from "../text/stored-text.ts";
import type { View } from "../view.ts";
import { branchesOf, NEIGHBOURS } from "./layout.ts";
import { LINK_MEANINGS } from "./link-meanings.ts";

/** A memory's neighbourhood, two links deep. It is drawn as a tree, which leaves each label room for a few lines. */
export function graphView(): View {
  const panel = new Panel(h("div", { class: "page wide" }));
  return { title: "Graph", element: panel.element, update: ({ id }) => void panel.show(() => load(Number(id))) };
}

async function load(id: number): Promise<Child> {
  const centre = await call("show", { id, links: NEIGHBOURS });
  const neighbours = await Promise.all(centre.links.map((link) => call("show", { id: link.id })));
  return [
    h(
      "header",
      {},
      h("h1", {}, `Around memory #${id}`),
      h("p", {}, "Its strongest links, and theirs. Choose a memory to start from it."),
      h("a", { class: "button", href: memoryHref(id), "aria-keyshortcuts": "Escape" }, "Open the memory"),
    ),
    neighbours.length > 0
      ? draw(centre, neighbours)
      : emptyState("graph", "No links", "Memories are linked when they are close in meaning, or name the same thing."),
  ];
}

function draw(centre: Shown, neighbours: Shown[]): HTMLElement {
  const cards = new Map<number, HTMLElement>();
  const pairs = [centre, ...neighbours].flatMap(({ id, links }) => links.map((link) => [id, link.id]));
  /** Shows all that a memory is linked to, also across the tree's branches. */
  function highlight(id = 0): void {
    const linked = new Set(pairs.filter((pair) => pair.includes(id)).flat());
    for (const [other, card] of cards) card.classList.toggle("lit", linked.has(other));
  }
  function card({ id, content, link }: MemoryView & { link?: EdgeKind }, depth: number): HTMLElement {
    const [lights, dims] = [() => highlight(id), () => highlight()];
    const element = h(
      "a",
      {
        class: `node depth-${depth}`,
        href: memoryHref(id, depth === 0 ? undefined : "graph"),
        "data-focus": id,
        ...{ onpointerenter: lights, onfocus: lights, onpointerleave: dims, onblur: dims },
      },
      previewText(content),
      h("span", { class: "hint" }, dotted(`#${id}`, link && LINK_MEANINGS[link])),
    );
    cards.set(id, element);
    return element;
  }
  const branches = branchesOf(centre, neighbours).map(({ neighbour, further }) => {
    const leaves = further.map((memory) => h("li", { "data-link": memory.link }, card(memory, 2)));
    return h("li", { "data-link": neighbour.link }, card(neighbour, 1), leaves.length > 0 && h("ul", {}, leaves));
  });
  const tree = { class: "graph", role: "group", "aria-label": "Linked memories" };
  return h("div", tree, card(centre, 0), h("ul", {}, branches));
}
