import type { Command } from "commander";
import type { Status } from "../../daemon/status.ts";
import { examples } from "../options.ts";
import { localTime } from "../render.ts";
import { act } from "../shell.ts";
import { plural, printable, table } from "../terminal.ts";
import { syncRows } from "./sync.ts";

export function defineStatus(command: Command): void {
  act(examples(command, ["memory status", "memory status --json"]), async (shell) => {
    const status = await shell.call("status", {});
    shell.print(status, () => describe(status));
  });
}

export function defineStop(command: Command): void {
  act(examples(command, ["memory stop"]), async (shell) => {
    const daemon = await shell.client.stop();
    shell.print({ stopped: daemon !== undefined, ...daemon }, () =>
      daemon ? "Stopped. The next command starts it again." : "It was not running.",
    );
  });
}

function lastTime(last: Status["last_capture"]): string {
  return last ? `${localTime(last.at)}, ${plural(last.memories, "memory", "memories")}` : "never";
}

function describe(status: Status): string {
  const { states, kinds, rules_to_review } = status;
  const held = Object.entries(kinds)
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => plural(count, kind));
  const aside = Object.entries(states)
    .filter(([state, count]) => state !== "active" && count > 0)
    .map(([state, count]) => `${count} ${state}`);
  const rows = {
    memories: [...held, ...aside].join(", ") || "none yet",
    "to review": rules_to_review > 0 && `${plural(rules_to_review, "rule")}: run \`memory review\``,
    embedding:
      status.unembedded > 0 && `${plural(status.unembedded, "memory", "memories")} to go, found by words until then`,
    purge: status.erasing && "its text is out of reach, but not yet cleared from the disk",
    user: status.user,
    project: status.project ?? "none: writes are global, and recall spans every project",
    home: status.home,
    daemon: `process ${status.pid}, version ${status.version}`,
    database: status.database,
    graph: status.graph,
    model: `${status.model}, on the ${status.backend} back end`,
    "last snapshot": status.last_snapshot ? localTime(status.last_snapshot) : "never",
    "last sweep": status.last_sweep ? localTime(status.last_sweep) : "never",
    "last capture": `${lastTime(status.last_capture)}${status.capturing ? "; more is being read" : ""}`,
    "last injection": lastTime(status.last_injection),
  };
  const all = [...Object.entries(rows), ...(status.sync ? syncRows(status.sync) : [])];
  return table(all.flatMap(([name, value]) => (value ? [[name, printable(value)]] : [])));
}
