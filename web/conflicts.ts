import type { Conflict, Kept } from "../core/changes/conflicts.ts";
import { MemoryError } from "../core/errors.ts";
import type { MemoryView } from "../core/model/view.ts";
import { call } from "./api.ts";
import { type Child, h } from "./dom.ts";
import { dateOf } from "./format.ts";
import { restore } from "./memories/actions.ts";
import { badgesOf } from "./parts/badges.ts";
import { button } from "./parts/button.ts";
import { ProjectFilter } from "./parts/filters.ts";
import { emptyState } from "./parts/notice.ts";
import { dotted, filteredPage } from "./parts/page.ts";
import { pageOf, pager, SHORT_PAGE, windowOf } from "./parts/pager.ts";
import { toast } from "./parts/toast.ts";
import { memoryHref, type Route, sessionHref } from "./route.ts";
import { foldedText } from "./text/stored-text.ts";
import { announceChange, type View } from "./view.ts";

const CHOICES: Record<Kept, string> = { older: "Keep the older", both: "Keep both", newer: "Keep the newer" };

/** Each outdated memory beside its update. */
export function conflictsView(): View {
  const purpose =
    "A newer memory seems to change an older one. Until you say which holds, agents get both, the newer first.";
  return filteredPage({ title: "Conflicts", purpose }, [new ProjectFilter()], load);
}

async function load(route: Route): Promise<Child> {
  const { conflicts, total } = await call("conflict.list", {
    project: route.project,
    ...windowOf(pageOf(route), SHORT_PAGE),
  });
  if (total === 0) return emptyState("conflict", "No conflicts", "No memory here is marked as outdated.");
  return [h("ul", { class: "cards" }, conflicts.map(card)), pager(pageOf(route), total, SHORT_PAGE)];
}

function card(conflict: Conflict): HTMLElement {
  const { older, newer } = conflict;
  // Focus is kept only within one conflict, so that a held key cannot settle the next one unread.
  const buttons = Object.entries(CHOICES).map(([keep, label]) =>
    button(label, () => settle(conflict, keep as Kept), { "data-focus": `${keep} ${older.id}` }),
  );
  return h(
    "li",
    { "aria-label": `Memory ${older.id} and its update, ${newer.id}` },
    h(
      "div",
      { class: "sides" },
      side("Older", older, older.created_at),
      side("Newer", newer, older.outdated_since ?? newer.created_at),
    ),
    h("footer", {}, h("span", { class: "hint" }, older.project ?? "global"), buttons),
  );
}

function side(title: string, memory: MemoryView, said: string): HTMLElement {
  const { id, content, speaker, thread } = memory;
  const source = thread !== null && h("a", { href: sessionHref(thread, id) }, "its session");
  return h(
    "div",
    {},
    h("h2", {}, title, badgesOf({ ...memory, outdated_since: undefined })),
    foldedText(content),
    h("p", { class: "hint" }, dotted(h("a", { href: memoryHref(id) }, `#${id}`), speaker, dateOf(said), source)),
  );
}

async function settle(conflict: Conflict, keep: Kept): Promise<void> {
  const { older, newer } = conflict;
  try {
    await refuseChanged(conflict);
    await call("conflict.settle", { id: older.id, keep });
  } finally {
    announceChange();
  }
  if (keep === "both") return toast(`Kept #${older.id} and #${newer.id}, and took the mark off.`);
  const [kept, other] = keep === "older" ? [older, newer] : [newer, older];
  const action = button(`Restore #${other.id}`, () => restore([other.id]), { shortcut: "u" });
  toast(`Kept #${kept.id}. #${other.id} is superseded.`, { action });
}

/** The choice is between the two texts that were shown. */
async function refuseChanged({ older, newer }: Conflict): Promise<void> {
  const [first, second] = await Promise.all([older, newer].map(({ id }) => call("show", { id, links: 0 })));
  if (first.outdated_by === newer.id && first.content === older.content && second.content === newer.content) return;
  throw new MemoryError("conflict", "Not settled: this conflict has changed since it was shown. Read it again.");
}
