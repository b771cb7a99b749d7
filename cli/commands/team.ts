import type { Command } from "commander";
import { ROLES, type Role } from "../../core/ports/directory.ts";
import { choice, examples } from "../options.ts";
import { act } from "../shell.ts";
import { printable, table } from "../terminal.ts";

export function defineTeam(command: Command): void {
  examples(command, [
    "memory team add shop dana --role maintainer",
    "memory team list",
    "memory team remove shop dana",
  ]);

  const add = command
    .command("add")
    .description("make a user a member, or change their role; a team starts with its first member")
    .argument("<team>")
    .argument("<user>")
    .addOption(
      choice("--role <role>", "a writer changes their own memories, a maintainer all (default: writer)", ROLES),
    );
  act(add, async (shell, team: string, user_id: string, { role }: { role?: Role }) => {
    const member = await shell.call("team.add", { team, user_id, role });
    shell.print(member, () => printable(`${member.user_id} is a ${member.role} of ${member.team}.`));
  });

  const list = command.command("list").description("list the members of every team, or of one");
  act(list.argument("[team]"), async (shell, team: string | undefined) => {
    const listed = await shell.call("team.list", { team });
    shell.print(listed, () => table(listed.members.map((each) => [each.team, each.user_id, each.role].map(printable))));
  });

  const remove = command.command("remove").description("take a member out; what they stored stays");
  act(remove.argument("<team>").argument("<user>"), async (shell, team: string, user_id: string) => {
    const member = await shell.call("team.remove", { team, user_id });
    shell.print(member, () => printable(`${member.user_id} has left ${member.team}. What they stored stays.`));
  });
}
