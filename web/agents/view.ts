import type { KeyView } from "../../core/accounts/keys.ts";
import { call } from "../api.ts";
import { type Child, h } from "../dom.ts";
import { ago } from "../format.ts";
import { badge } from "../parts/badges.ts";
import { button } from "../parts/button.ts";
import { emptyState } from "../parts/notice.ts";
import { page } from "../parts/page.ts";
import { Panel } from "../parts/panel.ts";
import { hrefOf } from "../route.ts";
import type { View } from "../view.ts";
import { addAgent, replaceKey, revokeKey } from "./forms.ts";

export function agentsView(): View {
  const list = new Panel(h("section", { "aria-label": "Agents" }));
  const element = page(
    {
      title: "Agents",
      purpose: "A key gives an agent a name, a private corner, and only the rights that you choose.",
      control: button("Add an agent", addAgent, { icon: "add", shortcut: "n", class: "primary" }),
    },
    list.element,
  );
  return { title: "Agents", element, update: () => void list.show(load) };
}

async function load(): Promise<Child> {
  const { agents } = await call("agent.list", {});
  if (agents.length > 0) return h("ul", { class: "cards" }, agents.map(card));
  return emptyState(
    "agent",
    "No agent has a key",
    "None needs one: without a key, an agent uses your shared memories.",
  );
}

function card({ agent_id, description, can_read, can_write, created_at, revoked_at }: KeyView): HTMLElement {
  const name = agent_id ?? "";
  const facts = [
    `reads ${can_read.join(", ") || "shared, private"}`,
    `writes ${can_write.join(", ") || "nothing"}`,
    revoked_at === null ? `issued ${ago(created_at)}` : `revoked ${ago(revoked_at)}`,
  ];
  return h(
    "li",
    {},
    h("h2", {}, name, revoked_at !== null && badge("revoked", "bad")),
    description && h("p", { dir: "auto" }, description),
    h(
      "footer",
      {},
      h("span", { class: "hint" }, facts.join(" · ")),
      h("a", { class: "button", href: hrefOf({ agent: name }) }, "Memories"),
      revoked_at === null && [
        button("New key", () => replaceKey(name), { "data-focus": `replace ${name}` }),
        button("Revoke", () => revokeKey(name), { "data-focus": `revoke ${name}` }),
      ],
    ),
  );
}
