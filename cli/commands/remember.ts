import { resolve } from "node:path";
import type { Command } from "commander";
import { CATEGORIES, type Category, KINDS, type Kind } from "../../core/model/memory.ts";
import type { Written } from "../../core/operations/remember.ts";
import type { ProjectChoice } from "../../core/projects/catalog.ts";
import { choice, each, examples, fraction, memoryId, textOf } from "../options.ts";
import { renderMemories, withConflicts } from "../render.ts";
import { act, projectChoiceOf, type Shell } from "../shell.ts";
import { printable } from "../terminal.ts";

interface Weights {
  importance?: number;
  category?: Category;
}

interface RememberOptions extends Weights {
  kind?: Kind;
  project?: ProjectChoice;
  global?: boolean;
  team?: boolean;
  path?: string[];
  private?: boolean;
  pin?: boolean;
  at?: string;
  expires?: string;
  supersedes?: number;
}

export function defineRemember(command: Command): void {
  command
    .argument("<text...>", "what to remember, or - to read it from stdin")
    .option("--importance <0..1>", "the higher, the slower it fades (default: 0.5)", fraction)
    .addOption(choice("--category <category>", "sets how fast it fades (default: guessed)", CATEGORIES))
    .addOption(choice("--kind <kind>", "what sort of memory it is (default: note)", KINDS))
    .option("--project <name|path>", "store it in this project (default: the current folder's)", projectChoiceOf)
    .addOption(command.createOption("--global", "store it for every project").conflicts("project"))
    .option("--path <file>", "a file that it concerns; repeat for more", each(String))
    .option("--private", "hide it from agents")
    .addOption(command.createOption("--team", "store it with this project's team, and not here").conflicts("private"))
    .option("--pin", "never let it fade")
    .option("--at <date>", "when it was said (default: now)")
    .option("--expires <date>", "fade it after this date, pinned or not")
    .option("--supersedes <id>", "the memory whose place it takes", memoryId);
  examples(command, [
    'memory remember "Staging listens on port 8080"',
    'memory remember --kind rule --global "Never force-push to main"',
    'memory remember --expires 2027-03-01 "Code freeze until the audit ends"',
    'memory remember --team "Releases are cut on Tuesdays"',
    "git log -1 --format=%B | memory remember - --importance 0.8",
  ]);
  act(command, async (shell, words: string[], options: RememberOptions) => {
    const { importance, category, kind, project, global, team, at, supersedes } = options;
    const root = (typeof project === "object" ? project : shell.caller.project)?.root;
    const isInProject = root !== undefined && process.cwd().startsWith(root);
    const written = await shell.call("remember", {
      content: await textOf(words),
      ...{ importance, category, kind, project, global, team, at, supersedes },
      context_paths: options.path?.map((path) => (isInProject ? resolve(path) : path)),
      visibility: options.private ? "private" : "shared",
      pinned: options.pin,
      expires_at: options.expires,
    });
    report(shell, written);
  });
}

export function defineUpdate(command: Command): void {
  command
    .argument("<id>", "the memory to change", memoryId)
    .argument("<text...>", "its new text, or - to read it from stdin")
    .option("--importance <0..1>", "its new importance", fraction)
    .addOption(choice("--category <category>", "its new category", CATEGORIES));
  examples(command, ['memory update 12 "Staging listens on port 9090"']);
  act(command, async (shell, id: number, words: string[], { importance, category }: Weights) => {
    report(shell, await shell.call("update", { id, content: await textOf(words), importance, category }));
  });
}

function report(shell: Shell, written: Written): void {
  const { scrubbed } = written;
  if (scrubbed.length > 0) shell.note(`Secrets were taken out of the text: ${scrubbed.join(", ")}.`);
  shell.print(written, () => describeWritten(written));
}

export function describeWritten({ id, action, space, project, replaced, conflicts, superseded_by }: Written): string {
  const team = space.startsWith("team:") ? ` with ${space.replace(":", " ")}` : "";
  const place = printable(`${project === null ? "for every project" : `in ${project}`}${team}`);
  if (superseded_by !== null) {
    return `Remembered #${id} ${place} as history: #${superseded_by} was said after its date, and has taken its place.`;
  }
  const summary = {
    new: `Remembered #${id} ${place}.`,
    reinforce: `Already known as #${id}, which is now stronger.`,
    replace: `Remembered #${id} ${place}. It replaces this, which \`memory restore\` brings back:\n${renderMemories(replaced)}`,
    update: `Updated #${id}.`,
  }[action];
  return withConflicts(summary, conflicts);
}
