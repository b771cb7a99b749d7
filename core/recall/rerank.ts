import { languageOf } from "../language/detect.ts";
import type { Reranker } from "../ports/models.ts";
import { isAssistant, speakerName, splitPassages } from "../search/passages.ts";
import type { Candidate } from "./candidate.ts";
import type { CorpusMatch } from "./corpus-match.ts";
import type { Feature } from "./features.ts";
import { beside } from "./gather.ts";
import type { Shortlist } from "./shortlist.ts";

/**
 * The reranker costs more than all the rest of a recall, and its time goes by the length of what it reads. So it reads the
 * best candidates that could still take the lead, up to so many characters.
 */
const MOST_CHARACTERS = 4500;
/** Where an assistant's replies are among so many leaders it is not used: it is slowest on those, and finds no more. */
const LEADERS = 5;
/** How many logits one candidate may gain on another. */
const REACH = 10;
/** A longer memory is read from the passage before its best one, and a longer query is no question that the model knows. */
const READ_PASSAGES = 3;
const QUERY_LENGTH = 400;
/** A question that a message answers is at the end of the one before. */
const TAIL_LENGTH = 200;

/**
 * Has the cross-encoder judge the English contenders. It only moves them around their own mean, so a memory that it
 * cannot read keeps its place among them.
 */
export async function rerank(shortlist: Shortlist, reranker: Reranker): Promise<void> {
  const { corpus } = shortlist;
  const query = corpus.request.query.slice(0, QUERY_LENGTH);
  if (languageOf(query) !== "english") return;
  const ordered = shortlist.contenders();
  if (ordered.slice(0, LEADERS).some(({ memory }) => isAssistant(memory))) return;
  const read: [Candidate, string][] = [];
  let room = MOST_CHARACTERS;
  for (const candidate of ordered) {
    const couldLead = candidate.score + REACH * candidate.weights[featureOf(candidate)] >= ordered[0].score;
    if (room <= 0 || !couldLead || languageOf(candidate.passage.text) !== "english") continue;
    const text = textOf(corpus, candidate);
    read.push([candidate, text]);
    room -= query.length + text.length;
  }
  if (read.length < 2) return;

  const logits = await reranker.score(
    query,
    read.map(([, text]) => text),
  );
  const mean = logits.reduce((sum, logit) => sum + logit, 0) / logits.length;
  for (const [at, [candidate]] of read.entries()) candidate.add({ [featureOf(candidate)]: logits[at] - mean });
}

function featureOf({ memory }: Candidate): Feature {
  return memory.kind === "episode" ? "messageLogit" : "noteLogit";
}

/** A reply is read with the question that it answers. */
function textOf(corpus: CorpusMatch, candidate: Candidate): string {
  const { memory, passage } = candidate;
  const start = Math.max(0, passage.position - 1);
  const text = splitPassages(memory.content)
    .slice(start, start + READ_PASSAGES)
    .join(" ");
  const name = speakerName(memory);
  return [...questionsBefore(corpus, candidate), name === null ? text : `${name}: ${text}`].join(" ");
}

function questionsBefore(corpus: CorpusMatch, { slot, memory }: Candidate): string[] {
  const [previous] = memory.kind === "episode" ? beside(corpus, slot, -1, 1) : [];
  if (previous === undefined) return [];
  const sentences = corpus.index
    .at(previous)
    .content.slice(-TAIL_LENGTH)
    .split(/(?<=[.!?])\s+/);
  return sentences.filter((sentence) => sentence.endsWith("?"));
}
