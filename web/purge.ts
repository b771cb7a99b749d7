/** Destroying memories. Each way to it asks first, shows what would go, and says afterwards what it could not reach. */
import { MemoryError } from "../core/errors.ts";
import { isDigest } from "../core/model/memory.ts";
import type { MemoryView } from "../core/model/view.ts";
import type { Forgotten } from "../core/operations/forget.ts";
import { call } from "./api.ts";
import { type Child, h } from "./dom.ts";
import { counted, countedMemories } from "./format.ts";
import { button } from "./parts/button.ts";
import { openDialog, openForm } from "./parts/dialog.ts";
import { checkbox } from "./parts/fields.ts";
import { prose, warning } from "./parts/notice.ts";
import { hrefOf, hrefWith, memoryHref } from "./route.ts";
import { phrasePattern } from "./text/matches.ts";
import { previewText } from "./text/stored-text.ts";
import { announceChange } from "./view.ts";

/** More matches than this are not one leaked secret, and cannot be looked through in a dialog. */
const MOST_MATCHES = 200;
const MOST_LINKS = 20;

interface Question {
  title: string;
  /** What would go. */
  shown: Child;
  count: number;
  purge(): Promise<Forgotten>;
  /** Where to be afterwards, as what was open is gone. */
  next: string;
}

export function purgeMemory(memory: MemoryView): void {
  ask({
    title: `Purge #${memory.id}?`,
    shown: doomedList([memory]),
    count: 1,
    purge: () => call("forget", { ids: [memory.id], purge: true }),
    next: hrefWith({ id: undefined }),
  });
}

export async function purgeSession(id: string, title: string, next: string): Promise<void> {
  const { forgotten } = await call("session.forget", { id, purge: true, dry_run: true });
  ask({
    title: "Purge this session?",
    shown: [
      h("ul", { class: "doomed" }, h("li", {}, previewText(title))),
      h("p", {}, `Its messages, digest and lessons are ${countedMemories(forgotten)}.`),
    ],
    count: forgotten,
    purge: () => call("session.forget", { id, purge: true }),
    next,
  });
}

/** Every memory that holds a text, in any project and state. */
export async function purgeMatches(match: string): Promise<void> {
  const everywhere = { match, all_projects: true, state: "all", limit: MOST_MATCHES } as const;
  const { memories, total } = await call("list", everywhere);
  if (total === 0) throw new MemoryError("not_found", "No memory holds this text.");
  if (total > MOST_MATCHES) {
    const wayOut = "Search for more of it, or run `memory forget --purge --match TEXT`";
    throw new MemoryError("refused", `${countedMemories(total)} hold this text, too many to check here. ${wayOut}.`);
  }
  const purgeAll = (some: MemoryView[]): Promise<Forgotten> =>
    call("forget", { ids: some.map(({ id }) => id), purge: true });
  async function purge(): Promise<Forgotten> {
    // A digest drops what it quoted from a purged message. It goes only if it holds the text even then.
    const said = memories.filter((memory) => !isDigest(memory));
    if (said.length === 0 || said.length === total) return purgeAll(memories);
    const first = await purgeAll(said);
    const left = (await call("list", everywhere)).memories.filter(({ id }) => memories.some((one) => one.id === id));
    if (left.length === 0) return first;
    return { ...(await purgeAll(left)), forgotten: said.length + left.length };
  }
  ask({
    title: "Purge all that holds this text?",
    shown: [
      h("p", {}, `It is in ${countedMemories(total)}, counting every project and what was forgotten.`),
      doomedList(memories, phrasePattern(match)),
    ],
    count: total,
    purge,
    next: hrefOf({}),
  });
}

function doomedList(memories: MemoryView[], pattern?: RegExp): HTMLElement {
  const items = memories.map(({ id, content }) =>
    h("li", {}, h("span", { class: "hint" }, `#${id}`), previewText(content, pattern)),
  );
  return h("ul", { class: "doomed", "aria-label": "What would be purged" }, items);
}

function ask({ title, shown, count, purge, next }: Question): void {
  openForm({
    title,
    verb: "Purge for good",
    destroys: true,
    fields: [
      shown,
      warning(
        "This cannot be undone. The text and its history are destroyed here, in the snapshots, and on machines that sync.",
      ),
      count > 1 && checkbox(`Yes, destroy all ${count.toLocaleString("en")}`, { required: true }),
    ],
    async submit(): Promise<void> {
      const result = await purge();
      location.replace(next);
      announceChange();
      // The question closes first, so that the focus it gives back is not taken from the report.
      setTimeout(() => report(result));
    },
  });
}

function report({ forgotten, also_in = [], not_cleared = [] }: Forgotten): void {
  openDialog(`Purged ${countedMemories(forgotten)}`, (close) => {
    const links = also_in
      .slice(0, MOST_LINKS)
      .map((id) => [h("a", { href: memoryHref(id), onclick: close }, `#${id}`), " "]);
    const others = counted(also_in.length, "other memory holds", "other memories hold");
    return [
      also_in.length > 0 && h("p", {}, `${others} the same text, now or in its history: `, links),
      h("p", {}, "If it held a password or a key, change that. Copies may remain in:"),
      h(
        "ul",
        { class: "bullets" },
        not_cleared.map((place) => h("li", {}, prose(place))),
      ),
      h("footer", {}, button("Done", close, { class: "primary", autofocus: true })),
    ];
  });
}
