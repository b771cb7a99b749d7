import { sha256 } from "../../core/hashes.ts";
import type { Question, Suite } from "../suite.ts";
import { type Draw, type Language, SCENARIOS } from "./scenarios.ts";

const LANGUAGE_NAMES: Record<Language, string> = { en: "English", ru: "Russian" };

function seeded(seed: string): Draw {
  let draws = 0;
  return (least, most) => least + (Number.parseInt(sha256(`${seed}/${draws++}`).slice(0, 12), 16) % (most - least + 1));
}

function questionsIn(language: Language, runs: number, seed: string): Question[] {
  return SCENARIOS.flatMap((scenario) =>
    Array.from({ length: runs }, (_, run) => {
      const id = `${language}/${scenario.name}/${run + 1}`;
      const value = scenario.value(seeded(`${seed}/${id}`));
      const { told, asked } = scenario[language];
      return {
        id,
        told: told(value),
        text: asked,
        expected: { texts: [value] },
        group: LANGUAGE_NAMES[language],
        repeats: 1,
      };
    }),
  );
}

/** One process is told a fact and ends, and a new one is asked. Each run has its own value and its own empty store. */
export function crossWindowSuite(languages: readonly Language[], runs: number, seed: string): Suite {
  return {
    title: "Cross-window test",
    sections: languages
      .flatMap((language) => questionsIn(language, runs, seed))
      .map((question) => ({ contents: [], questions: [question] })),
    limits: [
      "The facts are synthetic, and each is alone in its store. This shows that a fact crosses windows, not that it is found among thousands.",
      `All runs come from ${SCENARIOS.length} scenarios, so they are less independent than the intervals assume.`,
    ],
  };
}
