/**
 * Sync compares the store with the folder piece by piece. A piece is one part of a subject:
 *
 *     subject         parts
 *     memory UID      the memory with its links; each revision; or its tombstone
 *     project UID     the project with its days of use
 *     days            the days on which the space was used
 *     session ID      its opt-out
 *
 * Two stores that hold the same version of a piece get the same digest for it, so what was received is not sent back.
 */
import { sha256 } from "../core/hashes.ts";
import type { TransferRecord } from "../core/model/records.ts";
import type { RevisionEntry } from "../core/ports/store.ts";

export interface Piece {
  subject: string;
  part: string;
  digest: string;
  /** A digest of what changes by itself, and so may wait: counts and days of use, and edges. */
  detail: string;
  /** About how many characters it takes in a file. */
  weight: number;
}

export type Typed<Type extends string> = Extract<TransferRecord, { type?: Type }>;

export const [MEMORY, DAYS] = ["memory", "days"];
const FIELDS_WEIGHT = 800;
const SMALL_WEIGHT = 150;

export function subjectOf(sort: "memory" | "project" | "session", name: string | null | undefined): string {
  return `${sort} ${name}`;
}

export function ofType<Type extends string>(records: readonly TransferRecord[], type: Type): Typed<Type>[] {
  return records.filter((record): record is Typed<Type> => (record.type ?? "memory") === type);
}

export function piecesIn(records: readonly TransferRecord[]): Piece[] {
  const links = new Map(ofType(records, "links").map((record) => [record.uid, record]));
  const days = new Map(ofType(records, "activity").map((record) => [record.project, record.days]));
  return [
    ...ofType(records, "memory").flatMap((record) => [
      memoryPiece(record, links.get(record.uid ?? "")),
      ...(record.history ?? []).map(({ content, written_at, replaced_at }) =>
        revisionPiece(record.uid, {
          digest: sha256(content),
          written_at: Date.parse(written_at),
          replaced_at: Date.parse(replaced_at),
          bytes: content.length,
        }),
      ),
    ]),
    ...ofType(records, "tombstone").map((record) => piece(subjectOf("memory", record.uid), "tombstone", record)),
    ...ofType(records, "opt-out").map((record) => piece(subjectOf("session", record.session), "opt-out", record)),
    ...ofType(records, "project").map((record) =>
      piece(subjectOf("project", record.uids?.[0]), "project", record, days.get(record.name)),
    ),
    ...(days.has(null) ? [piece(DAYS, DAYS, null, days.get(null))] : []),
  ];
}

export function revisionPiece(uid: string | null | undefined, entry: Omit<RevisionEntry, "id" | "position">): Piece {
  const part = `revision ${entry.written_at} ${entry.digest.slice(0, 16)}`;
  return piece(subjectOf("memory", uid), part, entry.replaced_at, null, entry.bytes + SMALL_WEIGHT);
}

export function weightOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { weight }) => sum + weight, 0);
}

/** Left out is what differs between stores that agree: the id, the project's name, and the vectors. A move has its stamp. */
function memoryPiece(record: Typed<"memory">, links: Typed<"links"> | undefined): Piece {
  const { id: _id, vectors, history: _history, project, last_accessed_at, recall_count, ...fields } = record;
  const version = [fields, project === null, links?.superseded_by, links?.outdated_by];
  const detail = [last_accessed_at, recall_count, links?.edges ?? []];
  const weight = FIELDS_WEIGHT + record.content.length + (vectors?.passages.join("").length ?? 0);
  return piece(subjectOf("memory", record.uid), MEMORY, version, detail, weight);
}

function piece(subject: string, part: string, version: unknown, detail: unknown = null, weight = SMALL_WEIGHT): Piece {
  return { subject, part, digest: digestOf(version), detail: digestOf(detail), weight };
}

function digestOf(value: unknown): string {
  return sha256(JSON.stringify(value)).slice(0, 16);
}
