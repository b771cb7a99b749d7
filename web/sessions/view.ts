import type { ShownSession } from "../../core/sessions/show-session.ts";
import { call } from "../api.ts";
import { type Child, h } from "../dom.ts";
import { countedMemories, dateOf } from "../format.ts";
import { badge, badgesOf } from "../parts/badges.ts";
import { button } from "../parts/button.ts";
import { icon } from "../parts/icon.ts";
import { warning } from "../parts/notice.ts";
import { dotted } from "../parts/page.ts";
import { pageAt, pageOf, windowOf } from "../parts/pager.ts";
import { Panel } from "../parts/panel.ts";
import { toast } from "../parts/toast.ts";
import { purgeSession } from "../purge.ts";
import { hrefWith, memoryHref, type Route } from "../route.ts";
import { previewText, storedText } from "../text/stored-text.ts";
import { announceChange, type View } from "../view.ts";
import { renderDigest, titleOf } from "./digest.ts";
import { lastList } from "./list.ts";
import { renderTold } from "./told.ts";
import { renderTurns } from "./turns.ts";

interface Part {
  name: string;
  title: string;
  count(session: ShownSession): number;
  render(session: ShownSession, sought?: number): Child;
  /** It has no tab while it holds nothing. */
  optional?: true;
}

const PARTS: Part[] = [
  { name: "", title: "Conversation", count: ({ messages }) => messages, render: renderTurns },
  { name: "told", title: "What it was told", count: ({ told }) => told.length, render: ({ told }) => renderTold(told) },
  { name: "files", title: "Files", count: ({ files }) => files.length, render: renderFiles, optional: true },
  { name: "lessons", title: "Lessons", count: ({ lessons }) => lessons.length, render: renderLessons, optional: true },
];

/** One session: its digest, and under that one of its parts. */
export function sessionView(): View {
  const panel = new Panel(h("div", { class: "session" }));
  const back = h("a", { class: "back", "aria-keyshortcuts": "Escape" }, icon("back"), "Sessions");
  let shown: Route = {};

  async function update(route: Route): Promise<void> {
    const sought = route.id ? Number(route.id) : undefined;
    const isSameSession = route.session === shown.session;
    const isTurned = isSameSession && route.part === shown.part && route.page !== shown.page;
    if (!isSameSession) panel.clear();
    shown = route;
    back.href = lastList.href;
    lastList.opened = route.session ?? "";
    await panel.show(async () => {
      const asked = { id: route.session ?? "", ...windowOf(pageOf(route)), around: sought };
      const session = await call("session.show", asked);
      // From here on the address names the page, so that the pager can leave it.
      if (sought && shown === route) {
        shown = { ...route, id: undefined, page: String(pageAt(session.offset)) };
        history.replaceState(null, "", hrefWith(shown));
      }
      return render(session, route, sought);
    });
    if (isTurned) panel.element.querySelector(".tabs")?.scrollIntoView();
    const message = panel.element.querySelector<HTMLElement>(".turns [aria-current]");
    message?.scrollIntoView();
    message?.focus({ preventScroll: true });
  }

  return { title: "Session", element: h("div", { class: "page" }, back, panel.element), update };
}

function render(session: ShownSession, route: Route, sought: number | undefined): Child {
  const { id, project, branch, client, started_at, state, scripted, digest } = session;
  const parts = PARTS.filter(({ optional, count }) => !optional || count(session) > 0);
  const open = parts.find(({ name }) => name === route.part) ?? parts[0];
  const tabs = parts.map(({ name, title, count }) => {
    const href = hrefWith({ part: name, page: undefined, id: undefined });
    const attributes = { href, "aria-current": name === open.name && "true", "data-focus": title };
    return h("a", attributes, title, " ", h("span", { class: "hint" }, count(session).toLocaleString("en")));
  });
  const toggle = { "data-focus": "state" };
  return [
    h(
      "header",
      {},
      h("h1", {}, previewText(titleOf(session))),
      h("p", { class: "hint" }, dotted(project, branch, client, dateOf(started_at), scripted && badge("scripted"))),
      h(
        "div",
        { class: "actions" },
        state === "active"
          ? button("Forget the session", () => forget(id), { ...toggle, icon: "forget" })
          : button("Restore the session", () => restore({ filter: { thread: id } }), {
              ...toggle,
              icon: "restore",
              class: "primary",
            }),
        button("Purge…", () => purgeSession(id, titleOf(session), lastList.href), { icon: "purge" }),
      ),
    ),
    state !== "active" && warning(`This session is ${state}. No hook tells of it, and no recall finds it.`),
    digest !== null && h("section", { class: "digest", "aria-label": "Digest" }, renderDigest(digest)),
    h("nav", { class: "tabs", "aria-label": "Parts of the session" }, tabs),
    h("section", { class: "part", "aria-label": open.title }, open.render(session, sought)),
  ];
}

function renderFiles({ files }: ShownSession): Child {
  const items = files.toSorted().map((file) => h("li", {}, file));
  return [h("p", { class: "hint" }, "Those that it edited."), h("ul", { class: "files" }, items)];
}

function renderLessons({ lessons }: ShownSession): Child {
  const items = lessons.map((lesson) => {
    const link = h("a", { href: memoryHref(lesson.id) }, `#${lesson.id}`);
    return h(
      "li",
      {},
      storedText(lesson.content),
      h("footer", {}, h("span", { class: "hint" }, link, badgesOf(lesson))),
    );
  });
  return h("ul", { class: "cards" }, items);
}

async function forget(id: string): Promise<void> {
  const { ids } = await call("session.forget", { id });
  const action = button("Undo", () => restore({ ids }), { shortcut: "u" });
  toast(`Forgot the session: ${countedMemories(ids.length)}.`, { action });
  announceChange();
}

async function restore(which: { ids: number[] } | { filter: { thread: string } }): Promise<void> {
  const { restored } = await call("restore.many", which);
  toast(`Restored the session: ${countedMemories(restored)}.`);
  announceChange();
}
