import type { Command } from "commander";
import type { ProjectChoice } from "../../core/projects/catalog.ts";
import { examples } from "../options.ts";
import { act, projectChoiceOf } from "../shell.ts";
import { plural, printable, table } from "../terminal.ts";

export function defineProject(command: Command): void {
  examples(command, [
    "memory project list",
    "memory project rename api shop-api",
    "memory project merge api-2 api",
    "memory project link shop",
  ]);

  act(
    command.command("list", { isDefault: true }).description("list the projects; * marks this folder's"),
    async (shell) => {
      const listed = await shell.call("project.list", {});
      const rows = listed.projects.map(({ name, current, memories, aliases }) =>
        [`${name}${current ? " *" : ""}`, plural(memories, "memory", "memories"), aliases.join(" ")].map(printable),
      );
      shell.print(listed, () => table(rows));
    },
  );

  const rename = command.command("rename").description("give a project another name");
  act(
    rename.argument("<old>", "its name or path", projectChoiceOf).argument("<new>"),
    async (shell, from: ProjectChoice, to: string) => {
      const result = await shell.call("project.rename", { from, to });
      shell.print(result, () => `Renamed to ${printable(result.project)}.`);
    },
  );

  const merge = command.command("merge").description("move one project's memories and folders into another");
  merge
    .argument("<from>", "the project that goes", projectChoiceOf)
    .argument("<into>", "the one that stays", projectChoiceOf);
  act(merge, async (shell, from: ProjectChoice, into: ProjectChoice) => {
    const result = await shell.call("project.merge", { from, into });
    shell.print(result, () => `Moved ${plural(result.moved, "memory", "memories")} into ${printable(result.project)}.`);
  });

  act(
    command.command("link").description("make this folder part of a project").argument("<name>"),
    async (shell, name: string) => {
      const project = await shell.call("project.link", { name });
      shell.print(project, () => `This folder now belongs to ${printable(project.name)}.`);
    },
  );
}
