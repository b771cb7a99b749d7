import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { resolveProject } from "../../clients/project.ts";
import type { ProjectRef } from "../../core/caller.ts";
import type { Entry, Format, Input } from "../format.ts";
import { splitFrontMatter } from "../input/front-matter.ts";
import { blocksOf, headed } from "../input/markdown-blocks.ts";
import { TOO_LONG } from "../limits.ts";

const NAME = /(?:^|[\\/])(?:(?:CLAUDE|AGENTS?|GEMINI)(?:\.\w+)?\.md|copilot-instructions\.md|\.cursorrules)$/i;
/** `@docs/setup.md` brings in another file and says nothing itself. */
const INCLUDES = /^(?:@\S+\s*){1,50}$/;

/** Instructions in a repository are about it. Anywhere else, such as in a client's own folder, they are global. */
function projectOf({ place }: Input): ProjectRef | undefined {
  const project = place && existsSync(place) ? resolveProject(dirname(place)) : undefined;
  return project?.root && existsSync(join(project.root, ".git")) ? project : undefined;
}

/** CLAUDE.md, AGENTS.md and the like: each item or paragraph is a rule, which binds once a person has approved it. */
export const instructions: Format = {
  name: "instructions",
  recognises: ({ name, start }): boolean => start !== "" && NAME.test(name),
  async *read(input: Input): AsyncGenerator<Entry> {
    const text = await input.text();
    if (text === null) return yield { line: 1, error: TOO_LONG };
    const project = projectOf(input);
    if (project) {
      yield { line: 1, record: { type: "project", name: project.name, aliases: [...project.aliases] } };
      yield { notice: `Its rules go to the project ${project.name}.` };
    }
    const { body, bodyLine } = splitFrontMatter(text);
    for (const block of blocksOf(body, bodyLine)) {
      if (INCLUDES.test(block.text)) continue;
      const content = NAME.test(block.heading ?? "") ? block.text : headed(block);
      yield { line: block.line, raw: { kind: "rule", content, project: project?.name } };
    }
  },
};
