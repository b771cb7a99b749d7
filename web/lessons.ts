import type { LessonView } from "../core/operations/lessons.ts";
import { call } from "./api.ts";
import { type Child, h } from "./dom.ts";
import { counted, dateOf } from "./format.ts";
import { forget, muteButton } from "./memories/actions.ts";
import { badge } from "./parts/badges.ts";
import { button } from "./parts/button.ts";
import { Filter, ProjectFilter } from "./parts/filters.ts";
import { emptyState } from "./parts/notice.ts";
import { dotted, filteredPage, timeAgo } from "./parts/page.ts";
import { pageOf, pager, SHORT_PAGE, windowOf } from "./parts/pager.ts";
import { memoryHref, type Route, sessionHref } from "./route.ts";
import { foldedText } from "./text/stored-text.ts";
import type { View } from "./view.ts";

const MOST_SESSIONS = 5;

const TOLD: Record<LessonView["told"], () => HTMLElement> = {
  start: () => badge("told as a session starts", "good"),
  error: () => badge("told when the error comes again", "accent"),
  prompt: () => badge("told when a prompt bears on it", "accent"),
  never: () => badge("not told"),
};

/** What failed and what worked, once for each failure. */
export function lessonsView(): View {
  const filters = [new ProjectFilter(), new Filter("shelf", "State", "In force", [["retired", "Retired"]])];
  const purpose = "Commands that failed in your agents' sessions, and what worked instead.";
  return filteredPage({ title: "Lessons", purpose }, filters, load);
}

async function load(route: Route): Promise<Child> {
  const retired = route.shelf === "retired";
  const { lessons, total } = await call("lesson.list", {
    project: route.project,
    retired,
    ...windowOf(pageOf(route), SHORT_PAGE),
  });
  if (total > 0) return [h("ul", { class: "cards" }, lessons.map(card)), pager(pageOf(route), total, SHORT_PAGE)];
  return retired
    ? emptyState("lesson", "No retired lessons", "A lesson retires once the command that failed has worked.")
    : emptyState("lesson", "No lessons yet", "One is kept when a command fails, and another form of it then works.");
}

function card({ lesson, seen, told }: LessonView): HTMLElement {
  const { id, content, project, state } = lesson;
  const ids = seen.map((each) => each.id);
  const mutedIds = seen.filter(({ muted }) => muted).map((each) => each.id);
  const sessions = seen.flatMap(({ thread, created_at }) => (thread === null ? [] : { thread, created_at }));
  const links = sessions
    .slice(0, MOST_SESSIONS)
    .map(({ thread, created_at }) => h("a", { href: sessionHref(thread) }, dateOf(created_at)));
  const isRetired = state === "superseded";
  return h(
    "li",
    {},
    h(
      "h2",
      {},
      sessions.length > 0 ? `Seen in ${counted(sessions.length, "session")}` : "Written down",
      isRetired ? badge("retired", "warn") : TOLD[told](),
    ),
    foldedText(content),
    links.length > 0 && h("p", { class: "hint" }, links.length > 1 ? "Sessions: " : "Session: ", dotted(...links)),
    h(
      "footer",
      {},
      h(
        "span",
        { class: "hint" },
        dotted(h("a", { href: memoryHref(id) }, `#${id}`), project ?? "global", timeAgo(seen[0].created_at)),
      ),
      !isRetired && [
        button("Forget", () => forget(ids), { "data-focus": `forget ${id}` }),
        muteButton({ id, muted: mutedIds.length > 0 }, { "data-focus": `mute ${id}` }, mutedIds),
      ],
    ),
  );
}
