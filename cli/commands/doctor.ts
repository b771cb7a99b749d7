import type { Command } from "commander";
import { checkClients } from "../../clients/setup/check.ts";
import { messageOf } from "../../core/errors.ts";
import type { CheckResult } from "../../core/model/check-result.ts";
import { examples } from "../options.ts";
import { act, type Shell } from "../shell.ts";
import { green, printable, red } from "../terminal.ts";

export function defineDoctor(command: Command): void {
  act(examples(command, ["memory doctor"]), async (shell) => {
    const checks = [...(await checkStore(shell)), ...(await checkClients())];
    const ok = checks.every((finding) => finding.ok);
    shell.print({ ok, checks }, () => checks.map(describe).join("\n"));
    if (!ok) process.exitCode = 1;
  });
}

/** A store that does not open is itself the finding. Its error says the way out. */
function checkStore(shell: Shell): Promise<CheckResult[]> {
  return shell.call("checkup", {}).catch((error: unknown) => [{ check: "store", ok: false, detail: messageOf(error) }]);
}

function describe({ check, ok, detail, fix }: CheckResult): string {
  const line = `${ok ? green("ok  ") : red("FAIL")}  ${printable(check).padEnd(14)}  ${printable(detail)}`;
  return fix ? `${line}\n${" ".repeat(22)}${printable(fix)}` : line;
}
