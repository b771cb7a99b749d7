import { isCurrent } from "../../core/model/memory.ts";
import type { MemoryView } from "../../core/model/view.ts";
import { call } from "../api.ts";
import type { Child } from "../dom.ts";
import { countedMemories } from "../format.ts";
import { isTeams } from "../parts/badges.ts";
import { type ButtonOptions, button } from "../parts/button.ts";
import { toast } from "../parts/toast.ts";
import { purgeMemory } from "../purge.ts";
import { announceChange } from "../view.ts";
import { editMemory } from "./editor.ts";

/** The buttons for what can be done to a memory in its state. */
export function actionsFor(memory: MemoryView): Child {
  const { id, state, pinned } = memory;
  return [
    state !== "active" && button("Restore", () => restore([id]), { icon: "restore", shortcut: "r", class: "primary" }),
    isCurrent(memory) && [
      !isTeams(memory) && button("Edit", () => editMemory(memory), { icon: "edit", shortcut: "e" }),
      button(pinned ? "Unpin" : "Pin", () => pin(id, !pinned), { icon: "pin", shortcut: "p" }),
      button("Forget", () => forget([id]), { icon: "forget", shortcut: "f" }),
      !isTeams(memory) && muteButton(memory),
    ],
    !isTeams(memory) && button("Purge…", () => purgeMemory(memory), { icon: "purge" }),
  ];
}

/** `mutedIds` are all that keep it silent, where it has twins. */
export function muteButton(
  { id, muted }: Pick<MemoryView, "id" | "muted">,
  options: ButtonOptions = { "data-focus": "mute" },
  mutedIds = [id],
): HTMLElement {
  return muted
    ? button("Tell again", () => mute(mutedIds, false), { icon: "told", ...options })
    : button("Don't tell again", () => mute([id], true), { icon: "mute", ...options });
}

export async function forget(ids: number[]): Promise<void> {
  await call("forget", { ids });
  toast(`Forgot ${named(ids)}.`, { action: button("Undo", () => restore(ids), { shortcut: "u" }) });
  announceChange();
}

export async function restore(ids: number[]): Promise<void> {
  // Unlike `restore.many`, this reaches a team's memories too.
  for (const id of ids) await call("restore", { id });
  toast(`Restored ${named(ids)}.`);
  announceChange();
}

async function mute(ids: number[], muted: boolean): Promise<void> {
  for (const id of ids) await call("mute", { id, muted });
  toast(muted ? `Muted ${named(ids)}. No hook will tell it again.` : `Hooks may tell ${named(ids)} again.`);
  announceChange();
}

function named(ids: readonly number[]): string {
  return ids.length === 1 ? `#${ids[0]}` : countedMemories(ids.length);
}

async function pin(id: number, pinned: boolean): Promise<void> {
  await call("pin", { id, pinned });
  toast(pinned ? `Pinned #${id}. It will not fade.` : `Unpinned #${id}.`);
  announceChange();
}
