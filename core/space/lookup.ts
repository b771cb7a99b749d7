import { comparable } from "../hashes.ts";
import type { Memory } from "../model/memory.ts";
import { isDigest } from "../model/memory.ts";

type Referred = Pick<Memory, "project" | "thread" | "ref">;

/** Finds a space's memories by what identifies them besides their id. */
export class Lookup {
  readonly #get: (id: number) => Memory | undefined;
  readonly #byUid = new Map<string, number>();
  readonly #byRef = new Map<string, number>();
  readonly #byFingerprint = new Map<string, Set<number>>();
  /** A captured message is its session's, in whichever project that was put. */
  readonly #captured = new Map<string, number>();
  /** The ids of those that hooks and the dashboard look through at every call. */
  readonly #groups = {
    digests: new Set<number>(),
    lessons: new Set<number>(),
    withPaths: new Set<number>(),
    outdated: new Set<number>(),
  };
  /** Keyed by a hash, so that the texts are not held twice. */
  readonly #byText = new Map<number, number[]>();

  constructor(memories: Iterable<Memory>, get: (id: number) => Memory | undefined) {
    this.#get = get;
    for (const memory of memories) this.replace(undefined, memory);
  }

  replace(before: Memory | undefined, after: Memory | undefined): void {
    if (before) {
      this.#byUid.delete(before.uid);
      if (before.ref !== null) this.#byRef.delete(refKey(before));
      if (isOfSession(before)) this.#captured.delete(refKey({ ...before, project: null }));
      for (const group of Object.values(this.#groups)) group.delete(before.id);
    }
    if (after) {
      this.#byUid.set(after.uid, after.id);
      if (after.ref !== null) this.#byRef.set(refKey(after), after.id);
      if (isOfSession(after)) this.#captured.set(refKey({ ...after, project: null }), after.id);
      if (isDigest(after)) this.#groups.digests.add(after.id);
      else if (after.context_paths.length > 0) this.#groups.withPaths.add(after.id);
      if (after.outdated_by !== null) this.#groups.outdated.add(after.id);
      if (after.kind === "lesson") this.#groups.lessons.add(after.id);
    }
    if (after?.fingerprint) {
      this.#byFingerprint.set(
        after.fingerprint,
        (this.#byFingerprint.get(after.fingerprint) ?? new Set()).add(after.id),
      );
    }
    if (!after || after.content === before?.content) return;
    const hash = hashOf(comparable(after.content));
    const ids = this.#byText.get(hash);
    if (ids) ids.push(after.id);
    else this.#byText.set(hash, [after.id]);
  }

  byUid(uid: string): Memory | undefined {
    return this.#find(this.#byUid.get(uid));
  }

  all(group: "digests" | "lessons" | "withPaths" | "outdated"): Memory[] {
    return [...this.#groups[group]].flatMap((id) => this.#get(id) ?? []);
  }

  byRef(referred: Referred & Pick<Memory, "origin">): Memory | undefined {
    const anywhere = isOfSession(referred) ? this.#captured.get(refKey({ ...referred, project: null })) : undefined;
    return this.#find(this.#byRef.get(refKey(referred)) ?? anywhere);
  }

  /** A memory with this text, up to case and spacing, that passes `accept`. */
  byText(content: string, accept: (memory: Memory) => boolean): Memory | undefined {
    const text = comparable(content);
    for (const id of this.#byText.get(hashOf(text)) ?? []) {
      const memory = this.#get(id);
      if (memory && accept(memory) && comparable(memory.content) === text) return memory;
    }
    return undefined;
  }

  byFingerprint(fingerprint: string, accept: (memory: Memory) => boolean): Memory | undefined {
    const holders = [...(this.#byFingerprint.get(fingerprint) ?? [])].flatMap((id) => this.#get(id) ?? []);
    return holders.find((memory) => memory.fingerprint === fingerprint && accept(memory));
  }

  #find(id: number | undefined): Memory | undefined {
    return id === undefined ? undefined : this.#get(id);
  }
}

export function isOfSession({ origin, thread, ref }: Referred & Pick<Memory, "origin">): boolean {
  return origin === "captured" && thread !== null && ref !== null;
}

export function refKey({ project, thread, ref }: Referred): string {
  return `${project ?? ""}\0${thread ?? ""}\0${ref}`;
}

/** FNV-1a. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}
