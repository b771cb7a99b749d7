import type { Recalled } from "../../core/operations/recall.ts";
import type { Signal } from "../../core/recall/hit.ts";
import { type Child, h } from "../dom.ts";
import { capitalised } from "../format.ts";

const MEANINGS: Record<Signal, string> = {
  meaning: "how close it is in sense",
  words: "the query's words in it",
  neighbours: "the messages around it",
  thread: "its whole conversation",
  speaker: "who said it",
  date: "the time that is asked about",
  path: "the file being worked on",
  form: "the shape of an answer",
  kind: "notes lead captured chat",
  graph: "a better result links to it",
  reranker: "a second, closer reading",
  strength: "recent and repeated use",
  newer: "the newer of two in conflict",
};

/** A share under this would be shown as 0.00. */
const LEAST_SHARE = 0.005;

function sharesOf({ signals = {} }: Recalled): [Signal, number][] {
  const shares = Object.entries(signals) as [Signal, number][];
  return shares.filter(([, share]) => Math.abs(share) >= LEAST_SHARE).sort((a, b) => b[1] - a[1]);
}

/** As long as the score, and divided among the signals that raised it. */
export function scoreBar(hit: Recalled): HTMLElement {
  const raising = sharesOf(hit).filter(([, share]) => share > 0);
  const scale = Math.max(0, hit.score) / raising.reduce((sum, [, share]) => sum + share, 0);
  const parts = raising.map(([signal, share]) => h("span", { "data-signal": signal, "--share": share * scale }));
  return h("span", { class: "gauge", title: "Score" }, hit.score.toFixed(2), h("span", { class: "bar" }, parts));
}

export function scoreTable(hit: Recalled): Child {
  const shares = sharesOf(hit);
  const largest = Math.max(...shares.map(([, share]) => Math.abs(share)));
  const rows = shares.map(([signal, share]) =>
    h(
      "tr",
      { class: share < 0 && "lowers" },
      h("th", { scope: "row" }, capitalised(signal)),
      h("td", { class: "meaning" }, MEANINGS[signal]),
      h(
        "td",
        {},
        h("span", { class: "bar" }, h("span", { "data-signal": signal, "--share": Math.abs(share) / largest })),
      ),
      h("td", { class: "share" }, `${share < 0 ? "−" : "+"}${Math.abs(share).toFixed(2)}`),
    ),
  );
  return h("table", { class: "signals" }, h("tbody", {}, rows));
}
