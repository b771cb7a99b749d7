import type { Command } from "commander";
import type { Shown } from "../../core/operations/show.ts";
import { examples, memoryId } from "../options.ts";
import { localDay, localTime, renderMemories } from "../render.ts";
import { act } from "../shell.ts";
import { bold, printable, table } from "../terminal.ts";

export function defineShow(command: Command): void {
  examples(command.argument("<id>", "the memory to show", memoryId), ["memory show 12", "memory show 12 --json"]);
  act(command, async (shell, id: number) => {
    const shown = await shell.call("show", { id });
    shell.print(shown, () => describe(shown));
  });
}

function describe(memory: Shown): string {
  const { history, links } = memory;
  const earlier = history.map(({ id, content, replaced_at }) => [
    `until ${localDay(replaced_at)}`,
    printable(id === undefined ? content : `${content} (#${id})`),
  ]);
  const sections = [
    memory.content.split("\n").map(printable).join("\n"),
    table(fieldsOf(memory)),
    history.length > 0 && `${bold("History")}\n${table(earlier)}`,
    links.length > 0 &&
      `${bold("Links")}\n${renderMemories(links, ({ link, weight }) => [`${link} link ${weight.toFixed(2)}`])}`,
  ];
  return sections.filter(Boolean).join("\n\n");
}

function fieldsOf(memory: Shown): string[][] {
  const fields = {
    id: String(memory.id),
    kind: `${memory.kind}, ${memory.category}${memory.kind === "rule" ? (memory.approved ? ", approved" : ", not approved") : ""}`,
    state: `${memory.state}${memory.superseded_by === null ? "" : `, replaced by #${memory.superseded_by}`}${memory.pinned ? ", pinned" : ""}`,
    "outdated by": memory.outdated_since && `#${memory.outdated_by} of ${localDay(memory.outdated_since)}, probably`,
    strength: `${memory.strength.toFixed(2)} (importance ${memory.importance}, recall count ${memory.recall_count})`,
    project: memory.project ?? "global",
    paths: memory.context_paths.join(", "),
    origin: `${memory.origin}; user ${memory.user_id}, agent ${memory.agent_id}, ${memory.visibility}`,
    speaker: memory.speaker,
    thread: memory.thread,
    said: localTime(memory.created_at),
    "true until": memory.valid_to && localTime(memory.valid_to),
    expires: memory.expires_at && localTime(memory.expires_at),
    "last used": localTime(memory.last_accessed_at),
  };
  return Object.entries(fields).flatMap(([name, value]) => (value ? [[name, printable(value)]] : []));
}
