import { dayOf } from "../dates.ts";
import { LIMITS } from "../model/limits.ts";
import type { Memory } from "../model/memory.ts";
import type { RecallInput, Search } from "../operations/recall.ts";
import { inScope } from "../projects/scope.ts";
import type { Hit, Signal } from "../recall/hit.ts";
import { estimateTokens } from "../recall/pack.ts";
import { scrubSecrets } from "../scrub/secrets.ts";
import type { Break } from "./chain.ts";

const REWORD = "Ask in words that it uses, or add the question's words to it with `memory update`.";

export function notStored(expected: readonly string[]): Break {
  if (expected.every((text) => scrubSecrets(text).found.length > 0)) {
    return {
      cause: "secret",
      detail: "No memory holds that text. It looks like a secret, and secrets are taken out before anything is stored.",
      remedy: "Remember where the secret is kept instead.",
    };
  }
  return {
    cause: "absent",
    detail: "No memory that you may read holds that text.",
    remedy: "Store it with `memory remember`. If it is stored in other words, expect a shorter part of it.",
  };
}

export function edited({ id }: Memory): Break {
  return {
    cause: "edited",
    detail: `#${id} holds it only in another version of its text.`,
    remedy: `\`memory show ${id}\` lists the versions. Write it back with \`memory update ${id}\`, or ask with --as-of.`,
  };
}

/** Why a recall did not look at a memory at all. */
export function notSearched(memory: Memory, { kind }: RecallInput, { scope, asOf }: Search, timeZone: string): Break {
  const { id, state, project, superseded_by } = memory;
  if (state === "forgotten") {
    return {
      cause: "forgotten",
      detail: `#${id} was forgotten.`,
      remedy: `Bring it back with \`memory restore ${id}\`.`,
    };
  }
  if (state === "superseded" && asOf === undefined) {
    return {
      cause: "superseded",
      detail: `#${id} was superseded${superseded_by === null ? "" : ` by #${superseded_by}`}.`,
      remedy: `If it still holds, run \`memory restore ${id}\`. To see what held earlier, ask with --as-of.`,
    };
  }
  if (!inScope(scope, memory)) {
    return {
      cause: "scope",
      detail: `#${id} is out of scope: it belongs to the project "${project}".`,
      remedy:
        "Ask from that project's folder, or with --project or --all-projects. What holds everywhere needs --global.",
    };
  }
  if (kind !== undefined && memory.kind !== kind) {
    return { cause: "kind", detail: `#${id} is of the kind ${memory.kind}, not ${kind}.`, remedy: "Leave out --kind." };
  }
  const until = memory.valid_to === null ? "" : ` until ${dayOf(memory.valid_to, timeZone)}`;
  return {
    cause: "date",
    detail: `#${id} did not hold on that date, but from ${dayOf(memory.created_at, timeZone)}${until}.`,
    remedy: "Give another date to --as-of.",
  };
}

/** Why a memory that was searched is no result. Without a hit, it was not even a candidate. */
export function dropped({ id }: Memory, hit: Hit | undefined, { automatic }: RecallInput): Break {
  if (hit?.dropped === "faded") {
    const rule = automatic ? "so it is never injected" : "and is not clearly the best answer";
    return {
      cause: "faded",
      detail: `#${id} has faded, ${rule}.`,
      remedy: `Revive it with \`memory restore ${id}\`, and keep it with \`memory pin ${id}\`.`,
    };
  }
  if (hit?.dropped === "copy") {
    return {
      cause: "copy",
      detail: `#${id} was dropped as a near copy of a better result.`,
      remedy: "Forget the other, or update one of the two so that it says how they differ.",
    };
  }
  const similarity = hit ? ` Its similarity to the query is ${hit.similarity.toFixed(2)}.` : "";
  return { cause: "floor", detail: `#${id} is under the relevance floor.${similarity}`, remedy: REWORD };
}

/** `hit` is missing when it is further down than a recall can reach. */
export function outranked({ id }: Memory, ahead: readonly Hit[], k: number, hit?: Hit): Break {
  const place = hit ? `at rank ${ahead.length + 1}` : `below rank ${ahead.length}`;
  const [leader] = ahead;
  const lead = hit && leadOf(leader, hit);
  const reach = hit && ahead.length < LIMITS.results ? `Ask for more with -k ${ahead.length + 1}. ` : "";
  return {
    cause: "outranked",
    detail: `#${id} is ${place}, and only the top ${k} is returned. #${leader.memory.id} leads${lead ? `, mostly by the signal "${lead}"` : ""}.`,
    remedy: `${reach}Forget what beat it if that is stale. ${REWORD}`,
  };
}

function leadOf(leader: Hit, hit: Hit): Signal | undefined {
  const gap = (signal: Signal): number => (leader.signals[signal] ?? 0) - (hit.signals[signal] ?? 0);
  const signals = Object.keys({ ...leader.signals, ...hit.signals }) as Signal[];
  return signals.sort((a, b) => gap(b) - gap(a))[0];
}

export function notPacked({ id, content }: Memory, budget: number | undefined, isClipped: boolean): Break {
  const size = `about ${estimateTokens(content)} tokens`;
  return {
    cause: isClipped ? "clipped" : "budget",
    detail: isClipped
      ? `#${id} (${size}) was clipped to fit the budget of ${budget}, and the text is in the part that was cut.`
      : `#${id} (${size}) did not fit in what was left of the budget of ${budget}.`,
    remedy: "Raise --budget, or store the fact as a short memory of its own.",
  };
}

export function unapproved({ id }: Memory): Break {
  return {
    cause: "unapproved",
    detail: `#${id} is a rule that no person approved, so a model gets it as data and not as an instruction.`,
    remedy: `Read it and run \`memory approve ${id}\`.`,
  };
}
