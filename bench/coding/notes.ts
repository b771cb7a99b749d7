import { type Block, readBlocks, textsOf } from "./blocks.ts";
import { readMatters } from "./matters.ts";
import { type Project, readProjects } from "./projects.ts";
import { Random } from "./random.ts";
import { type CodingRecord, oldestFirst, recordOf } from "./record.ts";
import { distinct, fill, listsOf } from "./templates.ts";

const ENVIRONMENTS = ["staging", "production"];
const PER_PROJECT = [
  ["note", 110],
  ["rule", 30],
  ["recap", 70],
] as const;

/** The notes, rules and recaps of four projects in one store, oldest first. */
export function codingNotes(): CodingRecord[] {
  const matters = readMatters();
  const claimed = new Set(matters.flatMap(({ block }) => textsOf(block, "claims")));
  const attributes = readBlocks("attributes");
  const written = matters.flatMap(({ answer, bridge }) => [answer, bridge].filter((record) => record !== undefined));
  const generated = readProjects().flatMap((project) => [
    ...attributes.flatMap((attribute) => settingsOf(project, attribute, claimed)),
    ...dailyWorkOf(project),
  ]);
  return oldestFirst([...written, ...generated]);
}

/** The hard distractors: one attribute for every service and environment, except where a written matter claims it. */
function settingsOf({ language, services, lists }: Project, attribute: Block, claimed: Set<string>): CodingRecord[] {
  const [name] = textsOf(attribute, "attribute");
  const templates = listsOf(attribute);
  const environments = textsOf(attribute, language).join().includes("{env}") ? ENVIRONMENTS : [""];
  return services.flatMap((service) =>
    environments.flatMap((env) => {
      const cell = [service, name, env].filter(Boolean).join("/");
      if (claimed.has(cell)) return [];
      const names = { ...lists, ...templates, service: [service], env: [env] };
      return [recordOf("note", fill(`{${language}}`, names, new Random(cell)))];
    }),
  );
}

/** Bugs, choices and sessions, on features that no question asks about. */
function dailyWorkOf({ services, lists }: Project): CodingRecord[] {
  const random = new Random(services.join());
  return PER_PROJECT.flatMap(([kind, count]) =>
    distinct(count, () => fill(`{${kind}}`, lists, random)).map((text) => recordOf(kind, text)),
  );
}
