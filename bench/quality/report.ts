import type { Protocol } from "./suites.ts";
import { figureOf, type Outcome, percent, type Tally } from "./tally.ts";

/** A protocol's figures as Markdown: every measure for every system, then the headline by type of question. */
export function reportOf({ name, measures }: Protocol, tally: Tally): string {
  const names = Object.keys(measures);
  const [headline] = names;
  const systems = Object.entries(tally);
  const [[, sample]] = systems;
  const of = (outcomes: Outcome[], keep: (outcome: Outcome) => boolean): string =>
    percent(figureOf(outcomes.filter(keep), headline).mean);

  const overall = tableOf(
    [
      "System",
      ...names.map((measure) => `${measure} (${figureOf(sample, measure).count})`),
      "tuned half",
      "other half",
      "characters",
    ],
    systems.map(([system, outcomes]) => [
      system,
      ...names.map((measure) => {
        const { mean, low, high } = figureOf(outcomes, measure);
        return `${percent(mean)} (${percent(low)}–${percent(high)})`;
      }),
      of(outcomes, ({ tuned }) => tuned),
      of(outcomes, ({ tuned }) => !tuned),
      (outcomes.reduce((sum, { characters }) => sum + characters, 0) / outcomes.length).toFixed(0),
    ]),
  );

  const types = [
    ...Map.groupBy(
      sample.filter(({ scores }) => scores[headline] !== undefined),
      ({ type }) => type,
    ),
  ].sort();
  const byType = tableOf(
    [headline, ...types.map(([type, { length }]) => `${type} (${length})`)],
    systems.map(([system, outcomes]) => [
      system,
      ...types.map(([type]) => of(outcomes, (outcome) => outcome.type === type)),
    ]),
  );
  return [`## ${name}`, overall, ...(types.length > 1 ? [byType] : []), ""].join("\n\n");
}

export function tableOf(header: string[], rows: string[][]): string {
  const widths = header.map((title, at) => Math.max(title.length, ...rows.map((row) => row[at].length)));
  const line = (cells: string[]): string => `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |`;
  return [header, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}
