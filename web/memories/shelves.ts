import type { State } from "../../core/model/memory.ts";
import type { IconName } from "../parts/icon.ts";
import type { Route } from "../route.ts";

/** A part of the store that has its own place in the sidebar. */
export interface Shelf {
  name: State | "pinned" | "muted";
  title: string;
  icon: IconName;
  filter: { state: State | "all"; pinned?: true; muted?: true };
  /** What it says while it is empty. */
  explanation: string;
}

export const SHELVES: readonly Shelf[] = [
  {
    name: "active",
    title: "Active",
    icon: "active",
    filter: { state: "active" },
    explanation:
      "Add one here, run `memory setup` so that your agents store what they learn, or `memory import` a file.",
  },
  {
    name: "pinned",
    title: "Pinned",
    icon: "pin",
    filter: { state: "all", pinned: true },
    explanation: "Pin a memory, and it never fades.",
  },
  {
    name: "muted",
    title: "Muted",
    icon: "mute",
    filter: { state: "all", muted: true },
    explanation: "No hook tells a muted memory to an agent, though a recall still finds it.",
  },
  {
    name: "faded",
    title: "Faded",
    icon: "faded",
    filter: { state: "faded" },
    explanation: "A memory that goes unused fades out of view. It comes back when it is the best answer to a recall.",
  },
  {
    name: "superseded",
    title: "Superseded",
    icon: "superseded",
    filter: { state: "superseded" },
    explanation: "When a fact changes, its old form is kept here.",
  },
  {
    name: "forgotten",
    title: "Forgotten",
    icon: "forget",
    filter: { state: "forgotten" },
    explanation: "What you forget waits here, out of every recall, and can be restored.",
  },
];

export function shelfOf({ shelf }: Route): Shelf {
  return SHELVES.find(({ name }) => name === shelf) ?? SHELVES[0];
}
