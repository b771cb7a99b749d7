/** Divides what is to be written among files. Each stands alone: it has its memories' projects, and its revisions' memories. */
import { isDeepStrictEqual } from "node:util";
import type { TransferRecord } from "../core/model/records.ts";
import { viewOfRevision } from "../core/model/view.ts";
import { giveWay, pagesOf } from "../core/queue.ts";
import { projectRecords } from "../core/transfer/export-records.ts";
import { inPages, readHistory } from "../core/write/history.ts";
import { FULL_FILE } from "./compaction.ts";
import type { Wanted } from "./compare.ts";
import { keptOutProjects } from "./kept-out.ts";
import { type Item, itemsOf } from "./local.ts";
import { ofType, piecesIn, revisionPiece, weightOf } from "./pieces.ts";
import type { Round } from "./round.ts";

const PAGE = 100;

class Filling {
  readonly #projects = new Map<string, TransferRecord[]>();
  readonly #records: TransferRecord[] = [];
  readonly #subjects = new Set<string>();
  #weight = 0;

  /** In a snapshot's order, so that `memory import` reads the file too. */
  get records(): TransferRecord[] {
    const others = this.#records.filter(({ type }) => type !== "links");
    return [...[...this.#projects.values()].flat(), ...others, ...ofType(this.#records, "links")];
  }

  /** A file has one version of a memory, and of a project, which may change while the files are written. */
  hasRoomFor({ subject, project }: Item): boolean {
    const isSameProject = isDeepStrictEqual(this.#projects.get(nameIn(project)) ?? project, project);
    return this.#weight < FULL_FILE && !this.#subjects.has(subject) && isSameProject;
  }

  add({ subject, project }: Item, records: readonly TransferRecord[]): void {
    this.#projects.set(nameIn(project), project);
    this.#records.push(...records);
    this.#subjects.add(subject);
    this.#weight += weightOf(piecesIn(records));
  }
}

/** The records of each file, and of one at least. */
export async function* fillFiles(round: Round, wanted: Wanted): AsyncGenerator<TransferRecord[]> {
  let file = new Filling();
  for (const subjects of pagesOf([...wanted.keys()], PAGE)) {
    for (const item of await itemsOf(round, subjects, true)) {
      for await (const records of stretchesOf(round, item, wanted.get(item.subject))) {
        if (!file.hasRoomFor(item)) {
          yield await withRenames(round, file.records);
          file = new Filling();
        }
        file.add(item, records);
      }
    }
    round.signal.throwIfAborted();
    await giveWay();
  }
  yield await withRenames(round, file.records);
}

/**
 * Adds the projects that were renamed, merged or linked. A name or a folder that one gave up may be a new project's by now,
 * and a device that got this file before the news of that would join the two.
 */
async function withRenames({ context, membership }: Round, records: TransferRecord[]): Promise<TransferRecord[]> {
  const loaded = await context.space.read();
  const present = ofType(records, "project");
  const skipped = [...present, ...keptOutProjects(loaded.catalog, membership.excluded)].map(({ name }) => name);
  const isAdded = (name: string): boolean => !skipped.includes(name) && !!loaded.catalog.projects.get(name)?.named_at;
  return present.length === 0 ? records : [...projectRecords(loaded, isAdded), ...records];
}

/** An item's records with the wanted revisions: once, or for a long history several times, each with a stretch of it. */
async function* stretchesOf(
  { context: { ports, space } }: Round,
  { records, memory, revisions }: Item,
  parts: ReadonlySet<string> | undefined,
): AsyncGenerator<TransferRecord[]> {
  const entries = revisions.filter((entry) => parts?.has(revisionPiece(memory?.uid, entry).part));
  if (entries.length === 0) return yield records;
  const [[record], links] = [ofType(records, "memory"), ofType(records, "links")];
  for (const stretch of inPages(entries, FULL_FILE)) {
    const history = (await Array.fromAsync(readHistory(ports.store, space.name, stretch))).flat().map(viewOfRevision);
    yield [{ ...record, history }, ...links];
  }
}

function nameIn(project: readonly TransferRecord[]): string {
  return ofType(project, "project")[0]?.name ?? "";
}
