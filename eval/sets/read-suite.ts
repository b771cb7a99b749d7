import type { TestChoice } from "../plan.ts";
import { readDocument } from "../read-document.ts";
import type { Section, Suite } from "../suite.ts";
import { crossWindowSuite } from "./cross-window.ts";
import { locomoSection } from "./locomo.ts";
import { longMemEvalSection } from "./longmemeval.ts";
import { ownQuestionsSuite } from "./own-questions.ts";

const BENCHMARK_LIMITS = [
  "An answer is right when it holds the reference answer or overlaps its words by half (F1). That misses paraphrases and dates in another format, so the figure is not comparable with ones graded by a model.",
  "A question counts as found when any of its evidence is. Some need several messages, so some misses that are laid to the model are partly the memory's.",
  "The set is public, so a model may have seen it in training. The arm without memory shows how much that helps.",
];

/** A benchmark is known by a field that each of its entries has. */
const BENCHMARKS: { title: string; field: string; section(entry: never, position: number): Section }[] = [
  { title: "LoCoMo", field: "conversation", section: locomoSection },
  { title: "LongMemEval", field: "haystack_sessions", section: longMemEvalSection },
];

function suiteOf(document: unknown): Suite {
  const entries: unknown[] = Array.isArray(document) ? document : [];
  const benchmark = BENCHMARKS.find(({ field }) => field in Object(entries[0]));
  if (!benchmark) return ownQuestionsSuite(document);
  const sections = entries.map((entry, at) => {
    try {
      return benchmark.section(entry as never, at);
    } catch {
      throw new Error(`entry ${at + 1} is not in ${benchmark.title}'s format`);
    }
  });
  if (sections.every(({ questions }) => questions.length === 0)) throw new Error("it has no question with evidence");
  return { title: benchmark.title, sections, limits: BENCHMARK_LIMITS };
}

export function readSuite(test: TestChoice): Suite {
  if (test.type === "cross-window") return crossWindowSuite(test.languages, test.runs, test.seed);
  const remedy = "Give a file of questions, such as `memory eval init` writes, or a LoCoMo or LongMemEval file.";
  const suite = readDocument(test.path, remedy, suiteOf);
  let room = test.limit ?? Number.POSITIVE_INFINITY;
  const sections = suite.sections.flatMap(({ contents, questions }) => {
    const taken = questions.slice(0, room).map((each) => ({ ...each, repeats: test.repeats ?? each.repeats }));
    room -= taken.length;
    return taken.length > 0 ? [{ contents, questions: taken }] : [];
  });
  return { ...suite, sections };
}
