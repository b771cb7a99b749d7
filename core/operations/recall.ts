import * as z from "zod";
import { quote } from "../capture/digest/quote.ts";
import { Updates } from "../changes/updates.ts";
import { readDate } from "../dates.ts";
import { filter, passing } from "../filter.ts";
import { readUnexpired } from "../forgetting/expiry.ts";
import { reinforceRecalled } from "../forgetting/reinforcement.ts";
import { rejectionOf } from "../injection/turns.ts";
import { DEFAULT_RESULTS, LIMITS } from "../model/limits.ts";
import type { Marked } from "../model/mark.ts";
import { isCurrent, KINDS, type Memory } from "../model/memory.ts";
import { query } from "../model/schemas.ts";
import { type MemoryView, rounded } from "../model/view.ts";
import { type Context, operation } from "../operation.ts";
import { projectChoice } from "../projects/catalog.ts";
import { type MissingPaths, missingPathsOf, withMovesFollowed } from "../projects/missing-paths.ts";
import type { Scope } from "../projects/scope.ts";
import { inScope, scopeOf } from "../projects/scope.ts";
import { withNotesOnPaths } from "../recall/by-path.ts";
import type { Hit, Ranking } from "../recall/hit.ts";
import { matchedWords } from "../recall/matched-words.ts";
import { type Packed, pack } from "../recall/pack.ts";
import { rank } from "../recall/rank.ts";
import { withoutStranded, withUpdatesFirst } from "../recall/updates-first.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";
import { readEmbedded } from "../write/embed.ts";
import { textsAt } from "../write/history.ts";
import { relativePath } from "../write/paths.ts";

const K = `must be a whole number from 1 to the limit of ${LIMITS.results}`;

export const recallInput = z.object({
  query,
  k: z.int(K).min(1, K).max(LIMITS.results, K).default(DEFAULT_RESULTS),
  /** In tokens. */
  budget: z.int("must be a whole number of tokens").min(1).optional(),
  project: projectChoice.optional(),
  all_projects: z.boolean().default(false),
  as_of: z.string().optional(),
  /** Changes nothing: no reinforcement, and the day does not count as one of use. */
  peek: z.boolean().default(false),
  fast: z.boolean().default(false),
  kind: z.enum(KINDS).optional(),
  /** These narrow it as they do a listing. With a state it may find what no longer holds, and so it is a peek. */
  ...filter.pick({ category: true, origin: true, agent_id: true, pinned: true, muted: true, state: true }).shape,
  /** Said on or after, and before, these dates. */
  since: z.string().optional(),
  before: z.string().optional(),
  ranking: z.enum(["default", "classic"]).default("default"),
  explain: z.boolean().default(false),
  current_path: z.string().optional(),
  /** Nobody asked: faded memories stay out, and the relevance floor is stricter. */
  automatic: z.boolean().default(false),
});
export type RecallInput = z.output<typeof recallInput>;

export interface Recalled extends MemoryView, Partial<MissingPaths>, Pick<Marked, "rejection"> {
  score: number;
  similarity: number;
  bm25: number;
  via_graph: boolean;
  /** `content` is only the matching part of a memory too long for the budget. */
  clipped?: true;
  signals?: Hit["signals"];
  /** With `explain`: its words that the query matched. */
  matched_words?: string[];
}

export interface Recollection {
  memories: Recalled[];
  /** How many results did not fit the budget. */
  omitted: number;
  /** What this recall had to do without, if anything. */
  partial?: string[];
  /** When nothing was found: other projects that have a match. */
  elsewhere?: string[];
}

/** Every step of one recall, so that `why` can tell where a memory was lost. */
export interface Search extends Ranking, Packed {
  loaded: LoadedSpace;
  scope: Scope;
  asOf: number | undefined;
  updates: Updates;
  missing: Map<number, MissingPaths>;
  visible(memory: Memory): boolean;
}

/** Ranks and packs, and changes nothing. `allowed` narrows what is searched. */
export async function search(
  context: Context,
  asked: RecallInput,
  allowed?: (memory: Memory) => boolean,
): Promise<Search> {
  const { caller, ports, space, now, timeZone } = context;
  const asOf = asked.as_of === undefined ? undefined : readDate(asked.as_of, timeZone, "end");
  await readUnexpired(context);
  const loaded = await readEmbedded(ports, space);
  const scope = scopeOf(loaded.catalog, asked, caller);
  // A project's scope takes in the global memories too, which its filter would not.
  const passes = passing(context, loaded.catalog, { ...asked, project: undefined });
  const visible = (memory: Memory): boolean =>
    (asOf === undefined ? asked.state !== undefined || isCurrent(memory) : heldAt(memory, asOf)) &&
    inScope(scope, memory) &&
    passes(memory) &&
    (allowed === undefined || allowed(memory));

  const { query, k, fast, ranking, automatic } = asked;
  const currentPath = asked.current_path && relativePath(asked.current_path, caller.project?.root);
  const ranked = await rank(
    { index: loaded.index, graph: loaded.graph, embedder: ports.embedder, reranker: ports.reranker },
    { query, k, visible, now: asOf ?? now, timeZone, currentPath, fast, ranking, automatic },
  );
  const relevant = ranked.hits.filter((hit) => hit.dropped === null);
  const withPaths = (): Memory[] => loaded.lookup.all("withPaths").filter(visible);
  const followed = currentPath ? await withMovesFollowed(context, loaded.catalog, withPaths()) : undefined;
  const matched = withNotesOnPaths(relevant, () => followed ?? withPaths(), {
    query,
    currentPath,
  });
  const updates = new Updates(context, loaded.index, scope, asOf);
  const best = withUpdatesFirst(matched, updates, visible).slice(0, k);
  const worded = asOf === undefined ? best : await asWordedAt(context, best, asOf);
  const packed = withoutStranded(pack(worded, asked.budget), worded, updates);
  const missing = await missingPathsOf(
    context,
    loaded.catalog,
    automatic ? [] : packed.kept.map(({ memory }) => memory),
  );
  return { ...ranked, ...packed, loaded, scope, asOf, visible, updates, missing };
}

/** The reply to a search. Unless it is a peek or a look into the past, what matched is reinforced. */
export function deliver(context: Context, asked: RecallInput, found: Search): Recollection {
  const { kept, omitted, degraded, loaded, scope, asOf, visible } = found;
  if (!asked.peek && asOf === undefined && asked.state === undefined) {
    const matches = kept.filter((hit) => hit.match || hit.memory.state === "faded").map((hit) => hit.memory);
    reinforceRecalled(context, loaded, { matches, project: scope === "all" ? null : scope.project, visible });
  }
  const memories = kept.map(
    (hit): Recalled => ({
      ...found.updates.view(hit.memory),
      ...found.missing.get(hit.memory.id),
      ...rejectionTo(context, loaded, hit.memory),
      score: rounded(hit.score),
      similarity: rounded(hit.similarity),
      bm25: rounded(hit.bm25),
      via_graph: hit.via_graph,
      ...(hit.excerpt !== undefined && {
        content: `${hit.excerpt} [clipped: part of memory ${hit.memory.id}]`,
        clipped: true,
      }),
      ...(asked.explain && { signals: hit.signals, matched_words: matchedWords(asked.query, hit.memory.content) }),
    }),
  );
  const partial = [...degraded, ...stillEmbedding(found)];
  return { memories, omitted, ...(partial.length > 0 && { partial }) };
}

export const recall = operation({
  action: "recall",
  input: recallInput,
  async run(context, asked): Promise<Recollection> {
    const found = await search(context, asked);
    const reply = deliver(context, asked, found);
    if (found.kept.length + found.omitted > 0 || context.caller.channel !== "shell") return reply;
    const elsewhere = await otherProjects(context, asked, found);
    return elsewhere.length > 0 ? { ...reply, elsewhere } : reply;
  },
});

const REJECTION_LENGTH = 160;

/** Advice must not come without the rejection that it met. */
function rejectionTo({ actor }: Context, { index }: LoadedSpace, memory: Memory): Pick<Marked, "rejection"> {
  const answer = memory.speaker === "assistant" ? rejectionOf(index, memory) : undefined;
  if (!answer || !isCurrent(answer) || !actor.sees(answer)) return {};
  return { rejection: { id: answer.id, content: quote(answer.content, REJECTION_LENGTH) } };
}

function stillEmbedding({ loaded: { index, unembedded }, visible }: Search): string[] {
  let waiting = 0;
  for (const id of unembedded) {
    const memory = index.get(id);
    if (memory && visible(memory)) waiting++;
  }
  if (waiting === 0) return [];
  return [
    `This answer is partial: ${waiting} of the memories were matched by their words alone, as they are still being embedded.`,
  ];
}

function heldAt(memory: Memory, time: number): boolean {
  return (
    memory.state !== "forgotten" && memory.created_at <= time && (memory.valid_to === null || memory.valid_to > time)
  );
}

async function asWordedAt({ ports, space }: Context, hits: Hit[], time: number): Promise<Hit[]> {
  const edited = hits.filter((hit) => hit.memory.updated_at > time).map((hit) => hit.memory.id);
  const texts = await textsAt(ports.store, space.name, edited, time);
  return hits.map((hit) => {
    const content = texts.get(hit.memory.id) ?? hit.memory.content;
    return content === hit.memory.content ? hit : { ...hit, memory: { ...hit.memory, content, approved: false } };
  });
}

async function otherProjects(context: Context, asked: RecallInput, { scope, loaded }: Search): Promise<string[]> {
  if (scope === "all" || loaded.catalog.projects.size <= (scope.project === null ? 0 : 1)) return [];
  const everywhere = { ...asked, project: undefined, all_projects: true, fast: true, budget: undefined };
  const { kept } = await search(context, everywhere, (memory) => !inScope(scope, memory));
  return [...new Set(kept.flatMap((hit) => hit.memory.project ?? []))];
}
