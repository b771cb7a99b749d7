import { revealed } from "../core/injection/revealed.ts";
import type { MemoryView } from "../core/model/view.ts";
import type { Viewer } from "../http/dashboard/app.ts";
import { call } from "./api.ts";
import { type Child, h } from "./dom.ts";
import { ago, counted } from "./format.ts";
import { forget } from "./memories/actions.ts";
import { editMemory } from "./memories/editor.ts";
import { button } from "./parts/button.ts";
import { emptyState, warning } from "./parts/notice.ts";
import { page } from "./parts/page.ts";
import { pageOf, pager, windowOf } from "./parts/pager.ts";
import { Panel } from "./parts/panel.ts";
import { toast } from "./parts/toast.ts";
import { memoryHref, type Route } from "./route.ts";
import { announceChange, type View } from "./view.ts";

/** A rule that has just appeared, or moved, has not been read where it now stands. */
const UNREAD_MS = 700;

/** The text that each rule had when it was ticked. One that has changed since is ticked no longer. */
type Ticked = Map<number, string | undefined>;

/** The rules that wait for a person's approval. */
export function reviewView(viewer: Viewer): View {
  const obstacle = obstacleOf(viewer);
  const queue = new Panel(h("section", { "aria-label": "Waiting rules" }));
  const purpose =
    "An agent may have picked a rule up from anything that it read. It is an order only once you approve it.";
  const element = page({ title: "Rules to approve", purpose }, obstacle && warning(obstacle), queue.element);
  const ticked: Ticked = new Map();
  const update = (route: Route): void => void queue.show(() => load(route, !obstacle, ticked));
  return { title: "Rules to approve", element, update };
}

function obstacleOf({ agent, attended }: Viewer): string | undefined {
  if (agent !== null) return "Approval is off: this dashboard has an agent's key. Run `memory ui` without one.";
  if (attended) return undefined;
  return "Approval is off: this dashboard was not started on a terminal, so an agent could have opened it. Run `memory ui` or `memory review` on a terminal.";
}

async function load(route: Route, mayApprove: boolean, ticked: Ticked): Promise<Child> {
  const asked = { kind: "rule", approved: false, all_projects: true, ...windowOf(pageOf(route)) } as const;
  const { memories: rules, total } = await call("list", asked);
  if (total === 0) return emptyState("approve", "No rule waits", "When an agent proposes a rule, it appears here.");
  const choice = mayApprove && rules.length > 1 ? choiceAmong(rules, ticked) : undefined;
  const cards = rules.map((rule, at) => card(rule, mayApprove, choice?.boxes[at]));
  return [h("ul", { class: "cards rules" }, cards), choice?.bar, pager(pageOf(route), total)];
}

/** A box for each rule, and a bar that approves the ticked ones. It stands after them, so it is reached by reading. */
function choiceAmong(rules: MemoryView[], ticked: Ticked): { boxes: HTMLElement[]; bar: HTMLElement } {
  const chosen = (): MemoryView[] => rules.filter(({ id, content }) => ticked.get(id) === content);
  const box = (label: string, some: MemoryView[]): HTMLInputElement => {
    const input = h("input", { type: "checkbox", "aria-label": label, "data-focus": label });
    input.addEventListener("change", () => {
      for (const { id, content } of some) ticked.set(id, input.checked ? content : undefined);
      draw();
    });
    return input;
  };
  const boxes = rules.map((rule) => box(`Select rule ${rule.id}`, [rule]));
  const all = box(`Select all ${rules.length} above`, rules);
  const approval = button("Approve the selected", () => approve(chosen()), { class: "primary" });
  function draw(): void {
    const some = chosen();
    for (const [at, rule] of rules.entries()) boxes[at].checked = some.includes(rule);
    all.checked = some.length === rules.length;
    all.indeterminate = some.length > 0 && !all.checked;
    approval.disabled = some.length === 0;
    approval.textContent = some.length > 0 ? `Approve ${counted(some.length, "rule")}` : "Approve the selected";
  }
  draw();
  return { boxes, bar: h("div", { class: "choice" }, h("label", { class: "check" }, all, all.ariaLabel), approval) };
}

/** The text is never clipped or formatted, and hides nothing: it is what the approval binds to. */
function card(rule: MemoryView, mayApprove: boolean, box: HTMLElement | undefined): HTMLElement {
  const { id, content, project, context_paths, origin, agent_id, created_at } = rule;
  const text = revealed(content);
  const facts = [
    project ?? "all projects",
    ...(context_paths.length > 0 ? [`for ${context_paths.join(", ")}`] : []),
    origin === "agent" ? `from ${agent_id === "user" ? "an agent" : `the agent ${agent_id}`}` : origin,
    ago(created_at),
  ];
  // Focus is kept only within one rule, so that a held key cannot approve the next one unread.
  const within = (name: string): { "data-focus": string } => ({ "data-focus": `${name} ${id}` });
  const approval = button("Approve", () => approve([rule]), {
    ...within("approve"),
    icon: "approve",
    class: "primary",
    disabled: true,
  });
  if (mayApprove) setTimeout(() => approval.removeAttribute("disabled"), UNREAD_MS);
  return h(
    "li",
    {},
    box,
    h("p", { class: "content", dir: "auto" }, text),
    text !== content && warning("It holds characters that would not show. They are spelt out above, as `\\u{…}`."),
    h(
      "footer",
      {},
      h("span", { class: "hint" }, h("a", { href: memoryHref(id) }, `#${id}`), ` · ${facts.join(" · ")}`),
      button("Forget", () => forget([id]), within("forget")),
      button("Edit", () => editMemory(rule), within("edit")),
      approval,
    ),
  );
}

/** A refusal also reloads the queue, since its likeliest cause is a text that has changed. */
async function approve(shown: MemoryView[]): Promise<void> {
  const rules = shown.map(({ id, content }) => ({ id, content }));
  await call("approve", { rules }).finally(announceChange);
  toast(rules.length === 1 ? `Approved #${rules[0].id}. Forget it to withdraw it.` : `Approved ${rules.length} rules.`);
}
