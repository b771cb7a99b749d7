import { call } from "../api.ts";
import { type Child, h, svg } from "../dom.ts";
import { preview } from "../format.ts";
import { emptyState } from "../parts/notice.ts";
import { Panel } from "../parts/panel.ts";
import { memoryHref } from "../route.ts";
import type { View } from "../view.ts";
import { INNER_NODES, type Layout, layOut, type Placed } from "./layout.ts";
import { LINK_MEANINGS } from "./link-meanings.ts";

/** A memory's neighbourhood, two links deep. */
export function graphView(): View {
  const panel = new Panel(h("div", { class: "page wide" }));
  async function show(id: number): Promise<void> {
    await panel.show(() => load(id));
    panel.element.querySelector(".depth-0")?.scrollIntoView({ block: "nearest", inline: "center" });
  }
  return { title: "Graph", element: panel.element, update: ({ id }) => void show(Number(id)) };
}

async function load(id: number): Promise<Child> {
  const centre = await call("show", { id, links: INNER_NODES });
  const neighbours = await Promise.all(centre.links.map((link) => call("show", { id: link.id })));
  const layout = layOut(centre, neighbours);
  const kinds = new Set(layout.edges.map(({ kind }) => kind));
  const legend = [...kinds].map((kind) => h("span", { "data-link": kind }, LINK_MEANINGS[kind]));
  return [
    h(
      "header",
      {},
      h("h1", {}, `Around memory #${id}`),
      h("p", {}, "Its strongest links, and theirs. Choose a memory to put it in the middle."),
      h("a", { class: "button", href: memoryHref(id), "aria-keyshortcuts": "Escape" }, "Open the memory"),
    ),
    neighbours.length > 0
      ? [h("p", { class: "legend" }, legend), h("div", { class: "viewport" }, draw(layout))]
      : emptyState("graph", "No links", "Memories are linked when they are close in meaning, or name the same thing."),
  ];
}

function draw({ nodes, edges }: Layout): HTMLElement {
  const lines = edges.map(({ from, to, kind, weight }) => {
    const ends = { x1: `${from.x}%`, y1: `${from.y}%`, x2: `${to.x}%`, y2: `${to.y}%` };
    const line = svg("line", { ...ends, "data-link": kind, "--weight": weight, class: from.depth === 0 && "direct" });
    return { line, joins: [from, to] };
  });
  const highlight = (node?: Placed): void => {
    for (const { line, joins } of lines) line.classList.toggle("lit", node !== undefined && joins.includes(node));
  };
  const cards = nodes.map((node) => {
    const { memory, depth, x, y } = node;
    return h(
      "a",
      {
        class: `node depth-${depth}`,
        href: memoryHref(memory.id, depth === 0 ? undefined : "graph"),
        title: `#${memory.id} ${preview(memory.content)}`,
        "data-focus": memory.id,
        "--x": `${x}%`,
        "--y": `${y}%`,
        onpointerenter: () => highlight(node),
        onfocus: () => highlight(node),
        onpointerleave: () => highlight(),
        onblur: () => highlight(),
      },
      h("span", { class: "text", dir: "auto" }, preview(memory.content)),
    );
  });
  const backdrop = svg(
    "svg",
    { "aria-hidden": "true" },
    lines.map(({ line }) => line),
  );
  return h("div", { class: "graph", role: "group", "aria-label": "Linked memories" }, backdrop, cards);
}
