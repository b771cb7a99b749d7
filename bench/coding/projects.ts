import { readBlocks, textsOf } from "./blocks.ts";
import { type Lists, listsOf } from "./templates.ts";

export interface Project {
  readonly language: string;
  readonly services: readonly string[];
  /** Its own names, and the templates of its language. */
  readonly lists: Lists;
}

export function readProjects(): Project[] {
  return readBlocks("services").map((block) => {
    const [language = "en"] = textsOf(block, "language");
    const lists = listsOf(block, ...readBlocks(`phrases-${language}`));
    return { language, services: lists.service ?? [], lists };
  });
}
