import type { DryRun } from "../../eval/dry-run.ts";
import { MISS_STAGES, STAGE_TITLES } from "../../eval/miss.ts";
import type { Comparison } from "../../eval/report/compare.ts";
import type { Report } from "../../eval/report/report.ts";
import type { Score } from "../../eval/report/scores.ts";
import {
  ARM_TITLES,
  costRows,
  hitNote,
  pairing,
  percent,
  range,
  setting,
  tally,
  unfinishedNote,
  verdict,
} from "../../eval/report/wording.ts";
import { ARMS, type Trial } from "../../eval/trial.ts";
import { bold, dim, green, plural, printable, red, table } from "../terminal.ts";

const BAR_WIDTH = 24;
/** The page has all of them. */
const MOST_LISTED = 5;
const MOST_CHANGES = 20;
const ANSWER_LENGTH = 100;

function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function scoreRows(one: Score, other: Score): string[][] {
  return [
    ["Right answers", ...[one, other].map((score) => `${percent(score.accuracy)} (${tally(score)})`)],
    ["95% interval", range(one), range(other)],
  ];
}

function missChart({ misses }: Report): string | false {
  const most = Math.max(...Object.values(misses));
  const rows = MISS_STAGES.filter((stage) => misses[stage] > 0).map((stage) => [
    `  ${STAGE_TITLES[stage]}`,
    String(misses[stage]),
    "█".repeat(Math.ceil((misses[stage] / most) * BAR_WIDTH)),
  ]);
  return most > 0 && `${bold("Misses with memory, by first broken link")}\n${table(rows)}`;
}

function missList({ trials }: Report): string {
  const missed = new Map(trials.flatMap((trial) => (trial.miss ? [[trial.id, { ...trial, miss: trial.miss }]] : [])));
  const lines = [...missed.values()]
    .slice(0, MOST_LISTED)
    .flatMap(({ question, expected, answer = "", miss }) => [
      `${red("✗")} ${printable(question)}`,
      `  ${printable(`Expected ${expected}, got "${answer.slice(0, ANSWER_LENGTH)}".`)}`,
      dim(`  ${printable(`${miss.detail} ${miss.remedy ?? ""}`)}`),
    ]);
  return [
    ...lines,
    ...(missed.size > MOST_LISTED ? [`The page has the other ${missed.size - MOST_LISTED}.`] : []),
  ].join("\n");
}

export function renderReport(report: Report): string {
  const { title, arms, paired, groups, limits } = report;
  return paragraphs(
    `${bold(title)}\n${printable(setting(report))}`,
    table([
      ["", ARM_TITLES.control, ARM_TITLES.memory],
      ...scoreRows(arms.control, arms.memory),
      ...groups.map((group) => [`  ${printable(group.name)}`, tally(group.control), tally(group.memory)]),
      ["Errors", String(arms.control.errors), String(arms.memory.errors)],
      ...costRows(arms.control, arms.memory),
    ]),
    [`${bold(verdict(report))} ${pairing(paired)}`, unfinishedNote(report), hitNote(report)].filter(Boolean).join("\n"),
    missChart(report),
    missList(report),
    [bold("Limits"), ...limits.map((limit) => `- ${limit}`)].join("\n"),
  );
}

export function renderTrial({ arm, outcome, question, error }: Trial, done: number, total: number): string {
  return `${done}/${total} ${ARM_TITLES[arm].toLowerCase()}, ${outcome}: ${error ?? question}`;
}

export function renderDryRun({ questions, trials, model_calls, commands }: DryRun): string {
  return paragraphs(
    ...ARMS.map((arm) =>
      [bold(`${ARM_TITLES[arm]}, for the first question`), ...commands[arm].map((line) => `  ${printable(line)}`)].join(
        "\n",
      ),
    ),
    `${plural(questions, "question")}, ${plural(trials, "trial")} to run, ${bold(plural(model_calls, "model call"))}. A model that calls tools makes more requests for each. Nothing was run.`,
  );
}

export function renderComparison({ regression, before, after, paired, changes }: Comparison): string {
  const lines = changes.slice(0, MOST_CHANGES).map(({ question, before, after, miss }) => {
    const cause = after < before && miss ? `\n    ${dim(printable(miss.detail))}` : "";
    return `${after < before ? red("-") : green("+")} ${printable(question)} (${percent(before)} → ${percent(after)})${cause}`;
  });
  return paragraphs(
    table([["With memory", "Before", "After"], ...scoreRows(before, after)]),
    [
      ...lines,
      ...(changes.length > MOST_CHANGES ? [`--json has the other ${changes.length - MOST_CHANGES}.`] : []),
    ].join("\n"),
    `${bold(regression ? "This is a regression." : "No regression.")} ${pairing(paired)}`,
  );
}
