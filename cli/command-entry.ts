import type { Command } from "commander";

/** Gives a command its arguments, options, examples and action. */
export type Define = (command: Command) => void;

export interface Entry {
  /** Its heading in the help. */
  group: string;
  summary: string;
  load(): Promise<Define>;
}

/** `name` is the export of the loaded module that defines the command. */
export function entry<Name extends string>(
  group: string,
  summary: string,
  load: () => Promise<Record<NoInfer<Name>, Define>>,
  name: Name,
): Entry {
  return { group, summary, load: async () => (await load())[name] };
}
