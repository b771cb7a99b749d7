import { revealed } from "../core/injection/revealed.ts";
import type { MemoryView } from "../core/model/view.ts";
import type { Viewer } from "../http/dashboard/app.ts";
import { call } from "./api.ts";
import { type Child, h } from "./dom.ts";
import { ago } from "./format.ts";
import { forget } from "./memories/actions.ts";
import { editMemory } from "./memories/editor.ts";
import { button } from "./parts/button.ts";
import { emptyState, warning } from "./parts/notice.ts";
import { pageOf, pager, windowOf } from "./parts/pager.ts";
import { Panel } from "./parts/panel.ts";
import { toast } from "./parts/toast.ts";
import { memoryHref, type Route } from "./route.ts";
import { announceChange, type View } from "./view.ts";

/** A rule that has just appeared, or moved, has not been read where it now stands. */
const UNREAD_MS = 700;

/** The rules that wait for a person's approval. */
export function reviewView(viewer: Viewer): View {
  const obstacle = obstacleOf(viewer);
  const queue = new Panel(h("section", { "aria-label": "Waiting rules" }));
  const element = h(
    "div",
    { class: "page" },
    h(
      "header",
      {},
      h("h1", {}, "Rules to approve"),
      h(
        "p",
        {},
        "An agent may have picked a rule up from anything that it read. It is an order only once you approve it.",
      ),
    ),
    obstacle && warning(obstacle),
    queue.element,
  );
  return { title: "Rules to approve", element, update: (route) => void queue.show(() => load(route, !obstacle)) };
}

function obstacleOf({ agent, attended }: Viewer): string | undefined {
  if (agent !== null) return "Approval is off: this dashboard has an agent's key. Run `memory ui` without one.";
  if (attended) return undefined;
  return "Approval is off: this dashboard was not started on a terminal, so an agent could have opened it. Run `memory ui` or `memory review` on a terminal.";
}

async function load(route: Route, mayApprove: boolean): Promise<Child> {
  const page = pageOf(route);
  const { memories, total } = await call("list", {
    kind: "rule",
    approved: false,
    all_projects: true,
    ...windowOf(page),
  });
  if (total === 0) return emptyState("approve", "No rule waits", "When an agent proposes a rule, it appears here.");
  return [
    h(
      "ul",
      { class: "cards" },
      memories.map((rule) => card(rule, mayApprove)),
    ),
    pager(page, total),
  ];
}

/** The text is never clipped, and hides nothing: it is what the approval binds to. */
function card(rule: MemoryView, mayApprove: boolean): HTMLElement {
  const { id, content, project, origin, agent_id, created_at } = rule;
  const text = revealed(content);
  const facts = [
    project ?? "all projects",
    origin === "agent" ? `from the agent ${agent_id}` : origin,
    ago(created_at),
  ];
  // Focus is kept only within one rule, so that a held key cannot approve the next one unread.
  const within = (name: string): { "data-focus": string } => ({ "data-focus": `${name} ${id}` });
  const approval = button("Approve", () => approve(rule), {
    ...within("approve"),
    icon: "approve",
    class: "primary",
    disabled: true,
  });
  if (mayApprove) setTimeout(() => approval.removeAttribute("disabled"), UNREAD_MS);
  return h(
    "li",
    {},
    h("p", { class: "content", dir: "auto" }, text),
    text !== content && warning("It holds characters that would not show. They are spelt out above, as `\\u{…}`."),
    h(
      "footer",
      {},
      h("span", { class: "hint" }, h("a", { href: memoryHref(id) }, `#${id}`), ` · ${facts.join(" · ")}`),
      button("Forget", () => forget(id), within("forget")),
      button("Edit", () => editMemory(rule), within("edit")),
      approval,
    ),
  );
}

/** A refusal also reloads the queue, since its likeliest cause is a text that has changed. */
async function approve({ id, content }: MemoryView): Promise<void> {
  await call("approve", { rules: [{ id, content }] }).finally(announceChange);
  toast(`Approved #${id}. Forget it to withdraw it.`);
}
