import { MemoryError } from "../errors.ts";
import type { Memory, Visibility } from "../model/memory.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";
import type { Actor } from "./actor.ts";

/** A memory that the actor may not see gets the same answer as one that does not exist. */
export function visibleMemory(actor: Actor, { index }: LoadedSpace, id: number): Memory {
  const memory = index.get(id);
  if (memory && actor.sees(memory)) return memory;
  throw new MemoryError("not_found", `There is no memory ${id}. Recall or \`memory list\` shows the ids.`);
}

export function changeableMemory(actor: Actor, loaded: LoadedSpace, id: number): Memory {
  const memory = visibleMemory(actor, loaded, id);
  if (actor.mayChange(memory)) return memory;
  throw new MemoryError(
    "forbidden",
    memory.approved
      ? `Cannot change memory ${id}: it is a rule that a person approved. Ask them to change it with \`memory update\`.`
      : `Cannot change memory ${id}: this key or role has no right to. Ask its author or a maintainer.`,
  );
}

export function requireWrite(actor: Actor, visibility: Visibility): void {
  if (actor.mayWrite(visibility)) return;
  throw new MemoryError(
    "forbidden",
    `Cannot store a ${visibility} memory here: this key or role has no right to. Ask for write rights, or choose another visibility.`,
  );
}
