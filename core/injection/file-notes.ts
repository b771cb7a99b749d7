/** What is told when an agent first opens a file: the notes and rules on it, and the last conclusion about it. */
import { cutTo, quote, sentencesIn } from "../capture/digest/quote.ts";
import { isRoutine, subjectTerms } from "../capture/routine.ts";
import { isCommit, type Memory } from "../model/memory.ts";
import { concerns } from "../projects/path-match.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";
import { type Piece, preview } from "./pieces.ts";
import { rejectionOf } from "./turns.ts";

const NOTES = { count: 8, length: 600 };
const CONCLUSION_LENGTH = 240;
/** A reply about more files than this is about none of them in particular, unless it names one. */
const FOCUSED = 2;

/** A commit that says less than this, or is about more files, explains none of them. */
const COMMIT = { terms: 5, files: 3 };

export function notesOn(files: readonly string[], candidates: readonly Memory[]): Piece[] {
  return candidates
    .filter(
      (memory) =>
        memory.kind !== "episode" && memory.state === "active" && files.some((file) => concerns(memory, file)),
    )
    .sort(
      (a, b) => Number(b.approved) - Number(a.approved) || b.importance - a.importance || b.updated_at - a.updated_at,
    )
    .slice(0, NOTES.count)
    .map((memory) => (memory.approved ? { memory, reason: "file" } : preview(memory, "file", NOTES.length)));
}

/** What was said at the end of the last turn that edited a file. An earlier turn's is no longer the last word. */
export function conclusionOn({ index }: LoadedSpace, file: string, candidates: readonly Memory[]): Piece | undefined {
  const changes = candidates.filter((memory) => memory.kind === "episode" && memory.context_paths.includes(file));
  const turns = changes.filter((memory) => !isCommit(memory));
  if (turns.length === 0) return commitOn(file, changes);
  const memory = latestOf(turns);
  if (!memory || memory.speaker === "user" || isRoutine(memory.content) || rejectionOf(index, memory)) return undefined;
  const name = file.replace(/.*\//, "");
  const isFocused = memory.context_paths.length <= FOCUSED;
  const naming = sentencesIn(memory.content).filter(
    (sentence) => sentence.includes(name) && sentence.replace(/\S*[/.]\w\S*/g, "").length > 30,
  );
  if (!isFocused && naming.length === 0) return undefined;
  const isWhole = memory.content.length <= CONCLUSION_LENGTH;
  const excerpt = isWhole
    ? undefined
    : isFocused
      ? quote(memory.content, CONCLUSION_LENGTH)
      : cutTo(naming.join(" "), CONCLUSION_LENGTH);
  return { memory, reason: "file", excerpt, remark: `the last change to ${name}` };
}

/** Of a file that no session has edited. The last paragraph of a commit's text is its hash and its files. */
function commitOn(file: string, commits: readonly Memory[]): Piece | undefined {
  const memory = latestOf(commits);
  const message = memory?.content.replace(/\n\n.*$/, "") ?? "";
  if (!memory || memory.context_paths.length > COMMIT.files || new Set(subjectTerms(message)).size < COMMIT.terms)
    return undefined;
  const excerpt =
    message.length > CONCLUSION_LENGTH ? cutTo(message.replace(/\s+/g, " "), CONCLUSION_LENGTH) : undefined;
  return { memory, reason: "file", excerpt, remark: `a commit to ${file.replace(/.*\//, "")}` };
}

function latestOf(memories: readonly Memory[]): Memory | undefined {
  return memories.reduce<Memory | undefined>(
    (last, each) => (last && last.created_at > each.created_at ? last : each),
    undefined,
  );
}
