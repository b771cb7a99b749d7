import { type Child, fill, h } from "../dom.ts";
import { preview } from "../format.ts";
import { button } from "../parts/button.ts";
import { type Block, blocksOf, spansOf } from "./markup.ts";
import { excerpt, marked } from "./matches.ts";

/** How much of a long text shows until it is unfolded. */
const FOLDED = { characters: 900, lines: 12 };

/** A stored text, whole, with its code set as code and what `pattern` matches marked. It is built of text nodes alone. */
export function storedText(text: string, pattern?: RegExp): HTMLElement {
  const blocks = blocksOf(text).map((block) => renderBlock(block, pattern));
  return h("div", { class: "content formatted" }, blocks);
}

/** For a row of a list: the part that matches, run together. */
export function previewText(text: string, pattern?: RegExp): HTMLElement {
  const parts = blocksOf(excerpt(text, pattern)).map((block): Child => {
    if (block.type === "code") return [h("code", {}, marked(block.text, pattern)), " "];
    return [inlineText(block.type === "table" ? block.rows.flat().join(" · ") : block.text, pattern), " "];
  });
  return h("span", { class: "text", dir: "auto" }, parts);
}

/** The start of a long text, with a button for the rest. */
export function foldedText(text: string): HTMLElement {
  const start = preview(text, FOLDED.characters).split("\n", FOLDED.lines).join("\n");
  if (start.length > 0.8 * text.length) return storedText(text);
  const shown = h("div", {}, storedText(start));
  const toggle = button("Show all", flip, { class: "link", "aria-expanded": "false" });
  function flip(): void {
    const opens = toggle.ariaExpanded === "false";
    fill(shown, storedText(opens ? text : start));
    toggle.ariaExpanded = String(opens);
    toggle.textContent = opens ? "Show less" : "Show all";
    if (!opens) toggle.scrollIntoView({ block: "nearest" });
  }
  return h("div", { class: "folded" }, shown, toggle);
}

export function inlineText(text: string, pattern?: RegExp): Child {
  return spansOf(text).map(({ type, text }) => {
    if (type === "bold") return h("strong", {}, inlineText(text, pattern));
    return type === "code" ? h("code", {}, marked(text, pattern)) : marked(text, pattern);
  });
}

function renderBlock(block: Block, pattern: RegExp | undefined): HTMLElement {
  if (block.type === "code") {
    return h("pre", {}, block.language && h("small", {}, block.language), h("code", {}, marked(block.text, pattern)));
  }
  if (block.type !== "table") return h("p", { class: block.type, dir: "auto" }, inlineText(block.text, pattern));
  const cell = (text: string, row: number): HTMLElement => h(row === 0 ? "th" : "td", {}, inlineText(text, pattern));
  const rows = block.rows.map((cells, row) =>
    h(
      "tr",
      {},
      cells.map((text) => cell(text, row)),
    ),
  );
  return h("div", { class: "table" }, h("table", {}, h("tbody", {}, rows)));
}
