import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import type { Filter } from "../core/filter.ts";
import { CATEGORIES, KINDS, ORIGINS, STATES } from "../core/model/memory.ts";
import { choice } from "./options.ts";
import { projectChoiceOf } from "./shell.ts";

export type FilterOptions = Pick<
  Filter,
  "project" | "state" | "kind" | "category" | "origin" | "thread" | "path" | "since" | "before" | "match"
>;

export function addFilterOptions(command: Command): Command {
  return command
    .option("--project <name|path>", "only this project's", projectChoiceOf)
    .addOption(choice("--state <state>", "only in this state", [...STATES, "all"]))
    .addOption(choice("--kind <kind>", "only of this kind", KINDS))
    .addOption(choice("--category <category>", "only of this category", CATEGORIES))
    .addOption(choice("--origin <origin>", "only of this origin", ORIGINS))
    .option("--thread <thread>", "only from this conversation")
    .option("--path <file>", "only about this file, or one in this folder", (path) =>
      existsSync(path) ? resolve(path) : path,
    )
    .option("--since <date>", "only said on or after this date")
    .option("--before <date>", "only said before this date")
    .option("--match <text>", "only holding this text, whatever its case");
}

export function filterOf({
  project,
  state,
  kind,
  category,
  origin,
  thread,
  path,
  since,
  before,
  match,
}: FilterOptions): FilterOptions {
  return { project, state, kind, category, origin, thread, path, since, before, match };
}
