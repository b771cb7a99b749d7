import type { IssuedKey } from "../../core/accounts/keys.ts";
import { MemoryError } from "../../core/errors.ts";
import { VISIBILITIES } from "../../core/model/memory.ts";
import { call } from "../api.ts";
import { h } from "../dom.ts";
import { button } from "../parts/button.ts";
import { openDialog, openForm } from "../parts/dialog.ts";
import { type Choice, field, select } from "../parts/fields.ts";
import { prose, warning } from "../parts/notice.ts";
import { toast } from "../parts/toast.ts";
import { announceChange } from "../view.ts";

const RIGHTS: Choice[] = [
  ["shared private", "Shared, and its own private"],
  ["shared", "Only shared"],
  ["private", "Only its own private"],
];

export function addAgent(): void {
  openForm({
    title: "Add an agent",
    verb: "Issue its key",
    fields: [
      field("Name", h("input", { name: "name", required: true, autocomplete: "off", placeholder: "reviewer" })),
      field("What it is for", h("input", { name: "description", autocomplete: "off" })),
      h(
        "div",
        { class: "columns" },
        field("Reads", select({ name: "read" }, RIGHTS)),
        field("Writes", select({ name: "write" }, [...RIGHTS, ["", "Nothing"]])),
      ),
    ],
    async submit(data): Promise<void> {
      const agent_id = String(data.get("name")).trim();
      await refuseTaken(agent_id);
      const [can_read, can_write] = ["read", "write"].map((right) =>
        VISIBILITIES.filter((visibility) => String(data.get(right)).includes(visibility)),
      );
      showKey(await call("agent.add", { agent_id, can_read, can_write, description: String(data.get("description")) }));
    },
  });
}

export function replaceKey(agent_id: string): void {
  openForm({
    title: `Give ${agent_id} a new key?`,
    verb: "Replace the key",
    fields: h("p", {}, "Its present key stops working at once. Its rights and memories stay."),
    submit: async () => showKey(await call("agent.rotate", { agent_id })),
  });
}

export function revokeKey(agent_id: string): void {
  openForm({
    title: `Revoke the key of ${agent_id}?`,
    verb: "Revoke the key",
    fields: h("p", {}, "The key stops working at once, and for good. The agent's memories stay."),
    async submit(): Promise<void> {
      await call("agent.revoke", { agent_id });
      toast(`Revoked the key of ${agent_id}.`);
      announceChange();
    },
  });
}

/** Adding a known agent would end its key, which nobody who presses "Add" expects. */
async function refuseTaken(name: string): Promise<void> {
  const { agents } = await call("agent.list", {});
  if (!agents.some(({ agent_id, revoked_at }) => agent_id === name && revoked_at === null)) return;
  throw new MemoryError("conflict", `Cannot add "${name}": it has a key. Choose another name, or give it a new key.`);
}

function showKey(issued: IssuedKey): void {
  const key: HTMLInputElement = h("input", {
    class: "key",
    readonly: true,
    value: issued.api_key,
    onfocus: () => key.select(),
  });
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(issued.api_key);
    copy.textContent = "Copied";
  });
  openDialog(`The key of ${issued.agent_id}`, (close) => [
    warning(issued.warning),
    field("Key", key),
    h("p", { class: "hint" }, prose("Set it as `MEMORY_API_KEY` where the agent runs.")),
    h("footer", {}, copy, button("Done", close, { class: "primary" })),
  ]);
  announceChange();
}
