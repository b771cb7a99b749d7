import type { Command } from "commander";
import { KINDS, type Kind } from "../../core/model/memory.ts";

import type { ProjectChoice } from "../../core/projects/catalog.ts";
import { choice, examples, textOf, wholeNumber } from "../options.ts";
import { showRecall } from "../recall.ts";
import { act, projectChoiceOf } from "../shell.ts";

/** The options that decide what a recall returns. */
export interface SearchOptions {
  k?: number;
  budget?: number;
  project?: ProjectChoice;
  allProjects?: boolean;
  asOf?: string;
  fast?: boolean;
  kind?: Kind;
  ranking?: "default" | "classic";
  path?: string;
}

export function addSearchOptions(command: Command): Command {
  return command
    .option("-k <count>", "how many results (default: 5, at most 200)", wholeNumber)
    .option("--budget <tokens>", "return no more text than this", wholeNumber)
    .option("--project <name|path>", "search this project (default: the current folder's)", projectChoiceOf)
    .addOption(command.createOption("--all-projects", "search every project").conflicts("project"))
    .option("--as-of <date>", "answer with what held on that date")
    .option("--fast", "skip the reranker")
    .addOption(choice("--kind <kind>", "only of this kind", KINDS))
    .addOption(choice("--ranking <name>", "classic is cosine × strength", ["default", "classic"]))
    .option("--path <file>", "favour memories about this file");
}

type SearchInput = Omit<SearchOptions, "allProjects" | "asOf" | "path"> & {
  all_projects?: boolean;
  as_of?: string;
  current_path?: string;
};

export function searchInputOf({
  k,
  budget,
  project,
  allProjects,
  asOf,
  fast,
  kind,
  ranking,
  path,
}: SearchOptions): SearchInput {
  return { k, budget, project, all_projects: allProjects, as_of: asOf, fast, kind, ranking, current_path: path };
}

export function defineRecall(command: Command): void {
  addSearchOptions(command.argument("<query...>", "a question or some words, or - to read them from stdin"))
    .option("--peek", "do not strengthen what is found")
    .option("--explain", "show each signal's share of the score");
  examples(command, [
    'memory recall "which port does staging use?"',
    'memory recall "what did we decide last March" --all-projects -k 10',
    'memory recall "staging port" --as-of 2026-03-01 --json',
  ]);
  act(command, async (shell, words: string[], options: SearchOptions & { peek?: boolean; explain?: boolean }) => {
    const { peek, explain } = options;
    await showRecall(shell, { query: await textOf(words), ...searchInputOf(options), peek, explain });
  });
}
