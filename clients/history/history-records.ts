/** A client's history as records to import. They have the refs that live capture gives, so neither doubles the other. */

import { existsSync } from "node:fs";
import { basename, sep } from "node:path";
import { distil } from "../../core/capture/distil.ts";
import { Recorder } from "../../core/capture/recorder.ts";
import { MemoryError, messageOf } from "../../core/errors.ts";
import type { ProjectRef } from "../../core/model/caller.ts";
import { LIMITS } from "../../core/model/limits.ts";
import type { TransferRecord } from "../../core/model/records.ts";
import { isShared } from "../../core/projects/identity.ts";
import { formerRepositoryOf, resolveProject, rootAsWritten } from "../../home/project.ts";
import type { Settings } from "../../home/settings.ts";
import type { Adapter, History, LeftOut, RecordedNote, RecordedSession } from "../adapter.ts";
import { isExcluded } from "../opt-out.ts";
import { branchesOf } from "./branches.ts";

/** A long session is handed on in stretches of this many memories. */
const STRETCH = 200;

export interface Reading {
  readonly adapter: Adapter;
  readonly history: History;
  readonly settings: Pick<Settings, "capture_exclude" | "capture_commands">;
  /** `about` is one of many things that one notice may be about. */
  onNotice(notice: string, about?: string): void;
}

/** With no path, it reads where the client keeps its history. Projects that opted out of capture are left out. */
export async function* historyRecords(
  path: string | undefined,
  reading: Reading,
): AsyncGenerator<{ record: TransferRecord; file: string }> {
  const { adapter, history, settings, onNotice } = reading;
  const places = path === undefined ? placesOf(history) : [path];
  if (!places.some((place) => existsSync(place))) {
    throw new MemoryError(
      "not_found",
      `Cannot read ${adapter.title}'s history: ${places[0]} is not there. Name its folder.`,
    );
  }
  const projects = new Projects(onNotice);
  const leftOut: LeftOut = (what, where) => onNotice(`Left out ${what}`, where);
  for await (const found of foundIn(
    history,
    places.filter((each) => existsSync(each)),
    leftOut,
  )) {
    const { file } = found;
    const folder = "record" in found ? found.project : found.folder;
    const project = projects.of(folder, "record" in found ? undefined : found.branch);
    if (isExcluded(settings.capture_exclude, typeof folder === "string" ? folder : undefined, project)) {
      leftOut("projects that capture_exclude names", project?.name ?? file);
      continue;
    }
    if (folder === undefined && path === undefined && settings.capture_exclude.length > 0) {
      leftOut("sessions whose folder is not known, as capture_exclude may name it, in", file);
      continue;
    }
    const name = (project && projects.nameOf(project)) ?? null;
    const keeping = { client: adapter.id, name, project, commands: settings.capture_commands };
    try {
      const stretches =
        "record" in found
          ? [[{ ...found.record, client: adapter.id, project: name ?? undefined }]]
          : sessionRecords(found, keeping);
      for await (const records of stretches) {
        if (records.length === 0) continue;
        if (folder === undefined)
          onNotice(
            "These sessions do not say what folder they ran in, so they are in no project unless --project names one",
            basename(file),
          );
        for (const record of [...projects.introduce(project, folder), ...records]) yield { record, file };
      }
    } catch (error) {
      leftOut("the rest of files that could not be read", `${file} (${messageOf(error)})`);
    }
  }
}

/** Where a client keeps its history, with no place inside another. */
export function placesOf(history: History): string[] {
  return outermost(history.folders());
}

export function outermost(folders: readonly string[]): string[] {
  return folders.filter((folder) => !folders.some((other) => folder.startsWith(other + sep)));
}

/** All that is in some places of one history, without the poorer copies of its sessions. */
export async function* foundIn(
  history: History,
  places: readonly string[],
  leftOut: LeftOut,
  since?: number,
): AsyncGenerator<RecordedSession | RecordedNote> {
  const seen = new Set<string>();
  for (const place of places) {
    for await (const found of history.read(place, leftOut, since)) {
      if ("record" in found) yield found;
      else if (!found.isCopy || !seen.has(found.id)) yield { ...found, id: found.id.slice(0, LIMITS.nameLength) };
      if ("id" in found) seen.add(found.id);
    }
  }
}

/** A session's records, in stretches, from the time `since` on. `name` is the project's, as records are to give it. */
export async function* sessionRecords(
  session: RecordedSession,
  {
    client,
    name,
    project,
    commands,
  }: { client: string; name: string | null; project: ProjectRef | undefined; commands: boolean },
  since = -Infinity,
): AsyncGenerator<TransferRecord[]> {
  const recorder = new Recorder({ id: session.id, client, scripted: session.scripted }, name);
  const keeping = { root: rootAsWritten(session.folder, project), commands };
  // The repository's own reflog says nothing of a worktree that is gone.
  const onBranch = branchesOf(session.folder && existsSync(session.folder) ? project?.root : undefined, session.branch);
  try {
    for await (const event of session.events()) {
      for (const kept of event.at >= since ? distil(onBranch(event), keeping) : []) recorder.add(kept);
      if (recorder.size >= STRETCH) yield recorder.take();
    }
  } catch (error) {
    // What came before the damage is sound.
    yield recorder.end();
    throw error;
  }
  yield recorder.end();
}

export class Projects {
  readonly #onNotice: Reading["onNotice"];
  readonly #byFolder = new Map<string, ProjectRef | undefined>();
  /** Records name their project, so two that share a name must be told apart here. */
  readonly #names = new Map<string, string>();
  readonly #introduced = new Set<string>();

  constructor(onNotice: Reading["onNotice"]) {
    this.#onNotice = onNotice;
  }

  of(folder: RecordedNote["project"], branch: string | null | undefined): ProjectRef | undefined {
    if (typeof folder !== "string") return folder && { ...folder, aliases: [] };
    if (!this.#byFolder.has(folder)) {
      const project = resolveProject(folder);
      const former = project?.loose && !existsSync(folder) ? formerRepositoryOf(folder, branch) : undefined;
      this.#byFolder.set(folder, former ? resolveProject(former) : project);
    }
    return this.#byFolder.get(folder);
  }

  nameOf(project: ProjectRef): string {
    const key = project.aliases.find((alias) => !isShared(alias)) ?? project.name;
    const taken = new Set(this.#names.values());
    for (let n = 1; !this.#names.has(key); n++) {
      const name = n === 1 ? project.name : `${project.name}-${n}`;
      if (!taken.has(name)) this.#names.set(key, name);
    }
    return this.#names.get(key) ?? project.name;
  }

  /** A project's record, the first time that something of it is stored. */
  introduce(project: ProjectRef | undefined, folder: RecordedNote["project"]): TransferRecord[] {
    const name = project && this.nameOf(project);
    if (!project || !name || this.#introduced.has(name)) return [];
    this.#introduced.add(name);
    if (typeof folder !== "string" || (project.loose && !existsSync(folder))) {
      this.#onNotice(
        "These folders are gone, so one that hooks never saw becomes a project of its own; `memory project merge FROM INTO` joins it to another",
        name,
      );
    }
    return [{ type: "project", name, aliases: project.aliases, loose: project.loose }];
  }
}
