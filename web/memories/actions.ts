import { isCurrent } from "../../core/model/memory.ts";
import type { MemoryView } from "../../core/model/view.ts";
import { call } from "../api.ts";
import type { Child } from "../dom.ts";
import { isTeams } from "../parts/badges.ts";
import { button } from "../parts/button.ts";
import { toast } from "../parts/toast.ts";
import { announceChange } from "../view.ts";
import { editMemory } from "./editor.ts";

/** The buttons for what can be done to a memory in its state. */
export function actionsFor(memory: MemoryView): Child {
  const { id, state, pinned } = memory;
  return [
    state !== "active" && button("Restore", () => restore(id), { icon: "restore", shortcut: "r", class: "primary" }),
    isCurrent(memory) && [
      !isTeams(memory) && button("Edit", () => editMemory(memory), { icon: "edit", shortcut: "e" }),
      button(pinned ? "Unpin" : "Pin", () => pin(id, !pinned), { icon: "pin", shortcut: "p" }),
      button("Forget", () => forget(id), { icon: "forget", shortcut: "f" }),
    ],
  ];
}

export async function forget(id: number): Promise<void> {
  await call("forget", { ids: [id] });
  toast(`Forgot #${id}.`, { action: button("Undo", () => restore(id), { shortcut: "u" }) });
  announceChange();
}

async function restore(id: number): Promise<void> {
  await call("restore", { id });
  toast(`Restored #${id}.`);
  announceChange();
}

async function pin(id: number, pinned: boolean): Promise<void> {
  await call("pin", { id, pinned });
  toast(pinned ? `Pinned #${id}. It will not fade.` : `Unpinned #${id}.`);
  announceChange();
}
