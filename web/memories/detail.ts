import type { Recalled } from "../../core/operations/recall.ts";
import type { Shown } from "../../core/operations/show.ts";
import { type Child, h } from "../dom.ts";
import { counted, dateOf, percent } from "../format.ts";
import { LINK_MEANINGS } from "../graph/link-meanings.ts";
import { badgesOf, isTeams } from "../parts/badges.ts";
import { icon } from "../parts/icon.ts";
import { factList, timeAgo } from "../parts/page.ts";
import { hrefOf, memoryHref, sessionHref } from "../route.ts";
import { previewText, storedText } from "../text/stored-text.ts";
import { actionsFor } from "./actions.ts";
import { decayCurve } from "./curve.ts";
import { scoreTable } from "./score.ts";

/** All that is known of a memory. `hit` is its place in the search beside it, if it has one, and `pattern` what that matched. */
export function renderDetail(memory: Shown, hit: Recalled | undefined, pattern: RegExp | undefined): Child {
  const { id, content, links, history, superseded_by, outdated_by, outdated_since, approved, kind, state, thread } =
    memory;
  const graph = { class: "button", href: memoryHref(id, "graph"), title: "Graph (g)", "aria-keyshortcuts": "g" };
  return [
    h("header", {}, h("h2", {}, `Memory #${id}`), badgesOf(memory)),
    storedText(content, pattern),
    superseded_by !== null && h("p", { class: "hint" }, "Superseded by ", idLink(superseded_by), "."),
    outdated_by !== null &&
      outdated_since &&
      h(
        "p",
        { class: "hint" },
        "Probably outdated by ",
        idLink(outdated_by),
        ` of ${dateOf(outdated_since)}. `,
        h("a", { href: hrefOf({ view: "conflicts", project: memory.project ?? undefined }) }, "Settle it"),
      ),
    h(
      "div",
      { class: "actions" },
      actionsFor(memory),
      h("a", graph, icon("graph"), "Graph"),
      thread !== null &&
        !isTeams(memory) &&
        h("a", { class: "button", href: sessionHref(thread, id) }, icon("session"), "Read the conversation"),
      kind === "rule" && state === "active" && !approved && h("a", { class: "button", href: "#view=review" }, "Review"),
    ),
    hit && section("Why it ranks here", `score ${hit.score.toFixed(2)}`, scoreTable(hit)),
    section("Strength", percent(memory.strength), decayCurve(memory)),
    section("Links", "", links.length > 0 ? linkList(memory) : h("p", { class: "hint" }, "Nothing is linked to it.")),
    section("History", history.length > 0 ? counted(history.length, "earlier text") : "", timeline(memory)),
    section("Details", "", details(memory)),
  ];
}

function section(title: string, figure: string, body: Child): HTMLElement {
  return h("section", { "aria-label": title }, h("h3", {}, title, h("span", {}, figure)), body);
}

function idLink(id: number): HTMLElement {
  return h("a", { href: memoryHref(id) }, `#${id}`);
}

function linkList({ links }: Shown): HTMLElement {
  const items = links.map(({ id, content, link, weight }) =>
    h(
      "li",
      { "data-link": link },
      h(
        "a",
        { href: memoryHref(id) },
        previewText(content),
        h("span", { class: "hint", title: `Weight ${weight.toFixed(2)}` }, LINK_MEANINGS[link]),
      ),
    ),
  );
  return h("ul", { class: "links" }, items);
}

/** Newest first. */
function timeline({ history, created_at }: Shown): HTMLElement {
  const since = history.at(-1)?.replaced_at ?? created_at;
  const earlier = history
    .toReversed()
    .map(({ id, content, written_at }) =>
      h(
        "li",
        {},
        h("span", { class: "hint" }, dateOf(written_at), id !== undefined && [" · as ", idLink(id)]),
        storedText(content),
      ),
    );
  return h(
    "ol",
    { class: "timeline" },
    h("li", {}, h("span", { class: "hint" }, `${dateOf(since)} · this text`)),
    earlier,
  );
}

function details(memory: Shown): HTMLElement {
  const { agent_id, last_accessed_at } = memory;
  return factList({
    Project: memory.project ?? "global",
    Kind: `${memory.kind}, ${memory.category}`,
    Importance: memory.importance.toFixed(2),
    Recalls: String(Number(memory.recall_count.toFixed(1))),
    "Last used": timeAgo(last_accessed_at),
    Expires: memory.expires_at && dateOf(memory.expires_at),
    Origin: memory.origin,
    Agent: h("a", { href: hrefOf({ agent: agent_id }) }, agent_id),
    Speaker: memory.speaker,
    Thread: memory.thread,
    Branch: memory.branch,
    Client: memory.client,
    Files: memory.context_paths.join(", "),
  });
}
