import type { Command } from "commander";
import { follow } from "../../clients/history/followed.ts";
import { historyFormats } from "../../clients/history/history-formats.ts";
import { placesOf } from "../../clients/history/history-records.ts";
import { ADAPTERS } from "../../clients/registry.ts";
import { userName } from "../../core/access/actor.ts";
import { describeError, MemoryError } from "../../core/errors.ts";
import type { TransferRecord } from "../../core/model/records.ts";
import type { Change, Imported, ImportOptions } from "../../core/transfer/outcome.ts";
import { resolveProject } from "../../home/project.ts";
import { formatsWith } from "../../transfer/catalog.ts";
import { causeOf } from "../../transfer/cause.ts";
import { DATE_ORDERS } from "../../transfer/dates.ts";
import { Scratch } from "../../transfer/input/scratch.ts";
import { emptyInventory, type Inventory, takeInventory } from "../../transfer/inventory.ts";
import { Notices } from "../../transfer/notices.ts";
import type { ReadOptions } from "../../transfer/part.ts";
import { planImport } from "../../transfer/plan.ts";
import { readParts } from "../../transfer/read-parts.ts";
import { type Report, reportOf, sendRecords } from "../../transfer/send.ts";
import { choice, examples } from "../options.ts";
import { Progress } from "../progress.ts";
import { act, projectChoiceOf, type Shell } from "../shell.ts";
import { plural, printable } from "../terminal.ts";

/** How many errors, notices and users are told of without --json. */
const SHOWN = 20;
const PREVIEW_WIDTH = 100;

interface Options extends Pick<ReadOptions, "format" | "encoding" | "dateOrder" | "project"> {
  trust?: boolean;
  background?: boolean;
  dryRun?: boolean;
  /** Only the named client's own history, without those that its format covers. */
  alone?: boolean;
}

export function defineImport(command: Command): void {
  const formats = [
    ...formatsWith().map(({ name }) => name),
    ...ADAPTERS.flatMap(({ id, history }) => (history ? [id] : [])),
  ].join(", ");
  command
    .argument("[file]", "a file, folder, zip archive or http address, or - for stdin")
    .option("--format <format>", `default: recognised from the content. One of ${formats}`)
    .option("--project <name|path>", "for the memories that name none (default: global)", projectChoiceOf)
    .option("--trust", "it is your own: take its approvals and agents' keys too")
    .option("--background", "return once words find the memories; their meaning follows")
    .option("--dry-run", "show what would be imported, and change nothing")
    .addOption(choice("--date-order <order>", "how to read 01/02/2026", DATE_ORDERS))
    .option("--encoding <name>", "for text that is not UTF-8, such as windows-1252");
  examples(command, [
    "memory import backup.jsonl.gz --trust",
    "memory import ~/.yourmemory/memories.duckdb --trust",
    "memory import ~/vault --dry-run",
    "memory import chatgpt-export.zip",
    "memory import --format codex    # all of Codex's history",
    "memory import --format git      # this repository's commits",
  ]);
  act(command, importFrom);
}

async function importFrom(shell: Shell, location: string | undefined, options: Options): Promise<void> {
  const { inventory, report, remarks } = await runImport(shell, location, options);
  const preview = options.dryRun ? inventory.preview.map(({ vectors: _, ...memory }) => memory) : undefined;
  shell.print({ ...report, notices: remarks, dry_run: options.dryRun, preview }, () =>
    describe(inventory, report, options),
  );
  if (report.failed > 0) process.exitCode = 1;
  if (shell.json) return;
  const name = location === "-" ? "stdin" : location;
  for (const line of [...remarks.slice(0, SHOWN), ...failures(name ?? "the history", report)]) shell.note(line);
}

export async function runImport(
  shell: Shell,
  location: string | undefined,
  options: Options,
): Promise<{ inventory: Inventory; report: Report; remarks: string[] }> {
  const name = location === "-" ? "stdin" : location;
  const notices = new Notices();
  using scratch = new Scratch();
  const reading: ReadOptions = {
    ...options,
    timeZone: shell.caller.time_zone,
    scratch,
    histories: await historyFormats(shell.settings, options.alone),
    resolveProject,
    onNotice: notices.add,
  };
  const inventory = await look(location, reading, options.dryRun).catch((error) => {
    const { code, message } = causeOf(error);
    const action = message.startsWith("Cannot ") ? "" : `Cannot import${name ? ` ${name}` : ""}: `;
    throw new MemoryError(code, action + message, { cause: error });
  });

  const trust = options.trust === true || (!options.dryRun && (await isVouchedFor(shell, inventory)));
  const report = await store(shell, inventory, reading, {
    trust,
    dry_run: options.dryRun === true,
    background: options.background,
  });

  const followed = location === undefined && !options.dryRun ? await followImported(shell, inventory) : [];
  const remarks = [
    ...(trust ? [] : untrusted(inventory)),
    ...otherOwners(shell, inventory),
    ...notices.list(),
    ...followed,
  ];
  return { inventory, report, remarks };
}

/** A client that has no hooks is caught up from the history that was imported. */
async function followImported({ settings, caller }: Shell, { parts }: Inventory): Promise<string[]> {
  const adapter = ADAPTERS.find(({ id, hooks }) => id === parts[0]?.format && !hooks);
  const history = await adapter?.history?.();
  if (!adapter || !history || history.countCommits) return [];
  follow(
    settings.home,
    placesOf(history).map((place) => ({ client: adapter.id, user: caller.user, place, since: 0 })),
  );
  return [
    `What ${adapter.title} adds here is caught up when a session starts. \`memory setup ${adapter.id} --remove\` ends that.`,
  ];
}

async function look(location: string | undefined, reading: ReadOptions, dryRun?: boolean): Promise<Inventory> {
  const parts = await planImport(location, reading);
  // Reading a history takes longer than storing it, so it is read once.
  if (!dryRun && parts[0]?.isHistory) return { ...emptyInventory(), parts };
  using _progress = new Progress("Reading");
  return await takeInventory(parts, reading);
}

async function store(shell: Shell, inventory: Inventory, reading: ReadOptions, how: ImportOptions): Promise<Report> {
  const report = reportOf(inventory.failures);
  using progress = new Progress(how.dry_run ? "Checking" : "Importing", inventory.memories);
  try {
    const send = (records: TransferRecord[]): Promise<Imported> => shell.call("import", { records, ...how });
    await sendRecords(readParts(inventory.parts, reading), send, report, (memories) => progress.advance(memories));
    return report;
  } catch (error) {
    if (how.dry_run || report.imported === 0) throw error;
    const { code, message } = describeError(error);
    const rest = `At least ${counted(report.imported)} went in; importing again adds the rest.`;
    throw new MemoryError(code, `${message} ${rest}`, { cause: error });
  }
}

function counted(memories: number): string {
  return plural(memories, "memory", "memories");
}

/** What a source holds that is taken only on trust. Empty if nothing. */
function claimsOf({ keys, vouched }: Inventory): string {
  const claims = [
    keys > 0 && plural(keys, "agent's key", "agents' keys"),
    vouched > 0 && `a person's approval or authorship of ${counted(vouched)}`,
  ];
  return claims.filter(Boolean).join(" and ");
}

async function isVouchedFor(shell: Shell, inventory: Inventory): Promise<boolean> {
  const claims = claimsOf(inventory);
  if (!claims || !shell.interactive || shell.caller.api_key) return false;
  const { confirm, isCancel } = await import("@clack/prompts");
  const message = `It holds ${claims}. Is it your own, so that these can be taken too?`;
  const answer = await confirm({ message, initialValue: false, output: process.stderr });
  if (isCancel(answer)) throw new MemoryError("refused", "Nothing was changed.");
  return answer;
}

function untrusted(inventory: Inventory): string[] {
  const claims = claimsOf(inventory);
  return claims ? [`Left out ${claims}. If the file is your own, import it with --trust.`] : [];
}

function otherOwners(shell: Shell, { owners }: Inventory): string[] {
  return [...owners]
    .filter(([owner]) => userName(owner) !== userName(shell.caller.user))
    .map(([owner, count]) => {
      const word = /^[\w.@-]+$/.test(owner) ? owner : "NAME";
      const way = owner.startsWith("team:")
        ? ""
        : ` \`memory list --user ${word}\` shows them; MEMORY_USER makes you that user.`;
      return `${owner} gets ${counted(count)}.${way}`;
    });
}

function describe({ parts, preview }: Inventory, report: Report, options: Options): string {
  const { imported, updated, skipped } = report;
  const changes = describeChanges(report, options);
  const formats = [...new Set(parts.map(({ format }) => format))].join(", ");
  const source = formats ? ` (${formats}${parts.length > 1 ? `, ${plural(parts.length, "file")}` : ""})` : "";
  const others = [updated > 0 && `${updated} updated`, skipped > 0 && `${skipped} skipped as known or deleted`];
  const counts = [`${counted(imported)}${source}`, ...others].filter(Boolean).join(", ");
  if (!options.dryRun) return [`Imported ${counts}.`, ...changes].join("\n");
  const shown = preview.map(({ content }) => {
    const text = typeof content === "string" ? content : "";
    return `  ${printable(text.slice(0, PREVIEW_WIDTH))}${text.length > PREVIEW_WIDTH ? " [clipped]" : ""}`;
  });
  return [
    ...(shown.length > 0 ? ["It begins:"] : []),
    ...shown,
    ...(changes.length > 0 ? ["Besides adding memories:", ...changes] : []),
    `Would import ${counts}. Nothing was changed.`,
  ].join("\n");
}

function describeChange({ action, id, parts, what, withheld }: Change): string {
  const subject = id === undefined ? `${action}:` : `${action} #${id}${parts ? ` (${parts.join(", ")})` : ""}:`;
  return `  ${withheld ? "only with --trust: " : ""}${subject} ${printable(what)}`;
}

/** A dry run lists every change. A real one lists what cannot be undone, and what it left undone. */
function describeChanges({ changes }: Report, { dryRun }: Options): string[] {
  return changes.filter(({ action, withheld }) => dryRun || withheld || action === "purge").map(describeChange);
}

function failures(name: string, { errors, failed }: Report): string[] {
  const lines = errors.slice(0, SHOWN).map(({ file = name, message }) => `Cannot import ${file}: ${message}`);
  return failed > SHOWN ? [...lines, `And ${plural(failed - SHOWN, "more record")}; --json lists them.`] : lines;
}
