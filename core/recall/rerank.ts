import { languageOf } from "../language/detect.ts";
import type { Reranker } from "../ports/models.ts";
import { speakerName } from "../search/passages.ts";
import type { Candidate } from "./candidate.ts";
import type { CorpusMatch } from "./corpus-match.ts";
import type { Floor } from "./floor.ts";
import type { Shortlist } from "./shortlist.ts";
import { questionsBefore } from "./text-features.ts";

/**
 * The reranker costs more than all the rest of a recall, so it sees only those that could still take the lead, and few of
 * them when the leader is a real match.
 */
const MOST_PAIRS = { sure: 8, unsure: 20 };
const MARGIN = 4;
/** A longer memory is judged by its best passage, and a longer query is no question that the model was trained on. */
const WHOLE_LENGTH = 450;
const QUERY_LENGTH = 400;

/**
 * Has the cross-encoder judge the English contenders. It only moves them around their own mean, so a memory that it
 * cannot read keeps its place among them.
 */
export async function rerank(shortlist: Shortlist, floor: Floor, reranker: Reranker): Promise<void> {
  const { corpus } = shortlist;
  const query = corpus.request.query.slice(0, QUERY_LENGTH);
  if (languageOf(query) !== "english") return;
  const ordered = shortlist.contenders();
  const best = ordered.slice(0, ordered.length > 0 && floor.isMatch(ordered[0]) ? MOST_PAIRS.sure : MOST_PAIRS.unsure);
  const contenders = best.filter(
    ({ score, passage }) => score >= best[0].score - MARGIN && languageOf(passage.text) === "english",
  );
  if (contenders.length < 2) return;

  const logits = await reranker.score(
    query,
    contenders.map((candidate) => textOf(corpus, candidate)),
  );
  const mean = logits.reduce((sum, logit) => sum + logit, 0) / logits.length;
  for (const [at, candidate] of contenders.entries()) {
    candidate.add({ logit: logits[at] - mean });
  }
}

/** A reply is read with the question that it answers. */
function textOf(corpus: CorpusMatch, candidate: Candidate): string {
  const { memory, passage } = candidate;
  const text = memory.content.length <= WHOLE_LENGTH ? memory.content : passage.text;
  const name = speakerName(memory);
  const questions = questionsBefore(corpus, candidate).map((question) => question.text);
  return [...questions, name === null ? text : `${name}: ${text}`].join(" ");
}
