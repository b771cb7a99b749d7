/** How much of a digest a hook tells: most of the branch's last one, and the gist of a related one. */
import { type DigestLine, type Label, linesOf, textOf } from "../capture/digest/digest-lines.ts";
import { NOTHING_LEFT } from "../capture/digest/digest-text.ts";
import { listedAsOpen } from "../capture/digest/open-work.ts";
import { cutTo, quote } from "../capture/digest/quote.ts";
import { lastActive } from "../capture/digest/refresh.ts";
import { isRoutine } from "../capture/routine.ts";
import { isMereQuestion } from "../language/question.ts";
import { isDigest, type Memory } from "../model/memory.ts";
import { isTrunk } from "../projects/identity.ts";
import { type Piece, REASONS } from "./pieces.ts";

/** For each label: how many lines, the last ones, and how long each may be. */
type Room = Partial<Record<Label, readonly [lines: number, length: number]>>;

const REQUEST = [1, 200] as const;
const OPEN = [8, 200] as const;
const HANDOFF: Room = {
  Asked: REQUEST,
  Plan: REQUEST,
  Summary: REQUEST,
  Then: [1, 110],
  Outcome: [1, 280],
  "To do": OPEN,
  Open: OPEN,
  Files: [1, 130],
  Commit: [1, 80],
};
const GIST: Room = {
  Asked: [1, 160],
  Plan: [1, 160],
  Summary: [1, 160],
  Outcome: [1, 200],
  Files: [1, 90],
};

/** A deep path is told by its last folder and its name, so that a line has room for more than two. */
const UPPER_FOLDERS = /(?<=^|, )(?:[^/,]+\/){2,}(?=[^/,]+\/[^/,]+(?:,|$))/g;

const has = (digest: Memory, ...labels: Label[]): boolean =>
  linesOf(digest.content).some(({ label }) => labels.includes(label));

/** Whether a session came to anything, or said anything, that a later one could use. */
export function hasSubstance(digest: Memory): boolean {
  if (digest.origin !== "captured") return true;
  const [first] = linesOf(digest.content);
  if (!first || digest.content === NOTHING_LEFT) return false;
  return (
    has(digest, "Outcome", "To do", "Open", "Files", "Commit") ||
    (first.label !== "Branch" && !isRoutine(first.text) && !isMereQuestion(first.text))
  );
}

/** The last session that worked on a branch. On the trunk, or with no branch, a recap that somebody stored counts too. */
export function handoffOf(recaps: readonly Memory[], branch: string | null): Piece | undefined {
  const isHere = (recap: Memory): boolean =>
    recap.branch === branch || (recap.branch === null && (isTrunk(branch) || !isDigest(recap)));
  const here = recaps
    .filter((recap) => isHere(recap) && hasSubstance(recap))
    .sort((a, b) => lastActive(b) - lastActive(a) || b.id - a.id);
  const [memory] = here;
  if (!memory) return undefined;
  const remark = branch && memory.branch ? `where ${branch} was left` : "where the work was left";
  return { memory, reason: "handoff", remark, excerpt: within(memory, HANDOFF) };
}

export function gistOf(memory: Memory): Piece {
  return { memory, reason: "related", remark: REASONS.related, excerpt: within(memory, GIST) };
}

function within(recap: Memory, room: Room): string | undefined {
  if (!isDigest(recap) || recap.origin !== "captured") return recapWithin(recap.content);
  const all = linesOf(recap.content);
  const kept = all.flatMap((line): DigestLine[] => {
    const [lines = 0, length = 0] = room[line.label] ?? [];
    const alike = all.filter(({ label }) => label === line.label);
    const fits = line.label === "Then" || line.label === "Commit" ? alike.slice(-lines) : alike.slice(0, lines);
    const text = line.label === "Files" ? line.text.replace(UPPER_FOLDERS, "…/") : line.text;
    return lines > 0 && fits.includes(line) ? [{ label: line.label, text: cutTo(text, length) }] : [];
  });
  return textOf(kept);
}

const RECAP_LENGTH = 700;

/** What is pending comes last in a recap and matters most, so the middle is what goes. */
function recapWithin(text: string): string | undefined {
  if (text.length <= RECAP_LENGTH + 200) return undefined;
  const open = listedAsOpen(text)
    .slice(0, OPEN[0])
    .map((item) => `Open: ${item}`);
  return [
    quote(text, RECAP_LENGTH / 2),
    ...(open.length > 0 ? open : [`… ${text.slice(-RECAP_LENGTH / 2).toWellFormed()}`]),
  ].join("\n");
}
