import type { Viewer } from "../http/dashboard/app.ts";
import { agentsView } from "./agents/view.ts";
import { signIn } from "./api.ts";
import { conflictsView } from "./conflicts.ts";
import { fill, h } from "./dom.ts";
import { guardDoubleClicks } from "./double-click.ts";
import { graphView } from "./graph/view.ts";
import { pressShortcut } from "./keyboard.ts";
import { lessonsView } from "./lessons.ts";
import { memoriesView } from "./memories/view.ts";
import { button } from "./parts/button.ts";
import { errorState } from "./parts/notice.ts";
import { toasts } from "./parts/toast.ts";
import { reviewView } from "./review.ts";
import { currentRoute } from "./route.ts";
import { sessionsView } from "./sessions/list.ts";
import { sessionView } from "./sessions/view.ts";
import { createSidebar } from "./sidebar.ts";
import { statusView } from "./status/view.ts";
import { onChange, type View } from "./view.ts";

function start(viewer: Viewer): void {
  const memories = memoriesView();
  const others = new Map<string | undefined, View>([
    ["graph", graphView()],
    ["sessions", sessionsView()],
    ["session", sessionView()],
    ["lessons", lessonsView()],
    ["conflicts", conflictsView()],
    ["status", statusView()],
    ["review", reviewView(viewer)],
    ["agents", agentsView()],
  ]);
  const sidebar = createSidebar(viewer);
  const main = h("main", { tabindex: -1 });
  let shown: View | undefined;
  let page: string | undefined;

  function render(changed: boolean): void {
    const route = currentRoute();
    const view = others.get(route.view) ?? memories;
    const stale = changed || view !== shown;
    const isTurned = view !== shown || route.page !== page;
    if (view !== shown) {
      const hadFocus = main.contains(document.activeElement);
      fill(main, view.element);
      if (hadFocus) main.focus();
      document.title = `${view.title} · memory`;
      shown = view;
    }
    if (isTurned) main.scrollTop = 0;
    page = route.page;
    view.update(route, stale);
    sidebar.update(route, stale);
  }

  const skip = button("Skip to the content", () => main.focus(), { class: "skip" });
  fill(document.body, skip, sidebar.element, main, toasts);
  addEventListener("hashchange", () => render(false));
  addEventListener("keydown", pressShortcut);
  guardDoubleClicks();
  onChange(() => render(true));
  // Agents write while the tab is away. What is being read, or judged, must not change under the reader.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    if (shown === memories || currentRoute().view === "status") render(true);
    else sidebar.update(currentRoute(), true);
  });
  render(true);
}

// A new link, pasted into a tab that is open at the same port, changes only the fragment.
addEventListener("hashchange", () => currentRoute().token && location.reload());
signIn().then(start, (error: unknown) => {
  fill(document.body, h("main", { class: "alone" }, errorState("Cannot open the dashboard", error)));
  // A bookmark that was opened too early goes on once the link has been opened in another tab.
  addEventListener("storage", () => location.reload());
});
