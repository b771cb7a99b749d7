import type { Command } from "commander";
import type { UserView } from "../../core/accounts/users.ts";
import { ROLES, type Role } from "../../core/ports/directory.ts";
import { choice, examples } from "../options.ts";
import { act } from "../shell.ts";
import { plural, printable, table } from "../terminal.ts";
import { showKey } from "./agent.ts";

export function defineUser(command: Command): void {
  examples(command, [
    "memory user add dana --team shop --role maintainer",
    "memory user list",
    "memory user remove dana",
  ]);

  const add = command
    .command("add")
    .description("issue a person's key; for a known user, a new one in place of the old")
    .argument("<name>")
    .option("--team <team>", "make them a member of this team")
    .addOption(choice("--role <role>", "their role in it (default: writer)", ROLES));
  act(add, async (shell, user_id: string, { team, role }: { team?: string; role?: Role }) => {
    showKey(shell, await shell.call("user.add", { user_id, team, role }));
  });

  act(command.command("list", { isDefault: true }).description("list the users and their teams"), async (shell) => {
    const listed = await shell.call("user.list", {});
    shell.print(listed, () => table(listed.users.map(rowOf)));
  });

  const remove = command
    .command("remove")
    .alias("revoke")
    .description("stop a person's and their agents' keys, and take them out of every team; memories stay");
  act(remove.argument("<name>"), async (shell, user_id: string) => {
    const removed = await shell.call("user.remove", { user_id });
    const done = `revoked ${plural(removed.revoked, "key")} and left ${plural(removed.teams.length, "team")}`;
    shell.print(removed, () => `Removed ${printable(removed.user_id)}: ${done}. Their memories stay.`);
  });
}

function rowOf({ user_id, active, agents, teams }: UserView): string[] {
  const roles = teams.map(({ team, role }) => `${role} of ${team}`).join(", ");
  return [user_id, active ? "has a key" : "no key", plural(agents, "agent"), roles].map(printable);
}
