import type { Protocol } from "./suites.ts";
import { BASELINE, type Figure, figureOf, OURS, percent, type Tally } from "./tally.ts";

const [WIDTH, LEFT, SCALE, TOP, ROW, BAR] = [820, 270, 490, 64, 44, 15];
const COLOURS = { [OURS]: "#1f6feb", [BASELINE]: "#aeb6bf" };

/** Each protocol's headline beside the baseline's, as bars with their 95% intervals. */
export function plotOf(results: readonly [Protocol, Tally][]): string {
  const bottom = TOP + ROW * results.length;
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    `<path d="M${xOf(share)} ${TOP - 8}V${bottom}" stroke="#e1e4e8"/>`,
    `<text x="${xOf(share)}" y="${bottom + 16}" text-anchor="middle" fill="#57606a">${100 * share}%</text>`,
  ]);
  const legend = Object.entries(COLOURS).flatMap(([system, colour], at) => [
    `<rect x="${LEFT + 100 * at}" y="34" width="12" height="12" fill="${colour}"/>`,
    `<text x="${LEFT + 100 * at + 17}" y="45">${system}</text>`,
  ]);
  const rows = results.flatMap(([{ name, measures }, tally], row) => {
    const [headline] = Object.keys(measures);
    const y = TOP + ROW * row;
    return [
      `<text x="${LEFT - 10}" y="${y + 12}" text-anchor="end">${name}</text>`,
      `<text x="${LEFT - 10}" y="${y + 27}" text-anchor="end" fill="#57606a" font-size="11">${headline}</text>`,
      ...Object.entries(COLOURS).flatMap(([system, colour], at) =>
        barOf(figureOf(tally[system], headline), y + (BAR + 1) * at, colour),
      ),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 30}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="${LEFT}" y="22" font-weight="bold">Questions whose answer comes back, with 95% intervals</text>`,
    ...grid,
    ...legend,
    ...rows,
    "</svg>\n",
  ].join("\n");
}

function barOf({ mean, low, high }: Figure, y: number, colour: string): string[] {
  return [
    `<rect x="${LEFT}" y="${y}" width="${xOf(mean) - LEFT}" height="${BAR}" fill="${colour}"/>`,
    `<path d="M${xOf(low)} ${y + BAR / 2}H${xOf(high)}" stroke="#1f2328" stroke-width="1.5"/>`,
    `<text x="${xOf(high) + 6}" y="${y + 12}" font-size="12">${percent(mean)}</text>`,
  ];
}

function xOf(share: number): number {
  return Math.round(LEFT + SCALE * share);
}
