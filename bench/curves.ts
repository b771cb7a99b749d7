import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { decayRate, FADE_THRESHOLD, strengthAfter } from "../core/forgetting/strength.ts";
import type { Category } from "../core/model/memory.ts";

const COLOURS: Record<Category, string> = {
  strategy: "#0072b2",
  fact: "#009e73",
  assumption: "#c27c00",
  failure: "#d5452c",
};
const IMPORTANCE = 0.5;
const DAYS = 45;

const x = (days: number): string => (50 + (days / DAYS) * 570).toFixed(1);
const y = (strength: number): string => (260 - (strength / IMPORTANCE) * 230).toFixed(1);

function curve([category, colour]: [string, string], at: number): string {
  const memory = { category: category as Category, importance: IMPORTANCE, recall_count: 0 };
  const points = Array.from(
    { length: 2 * DAYS + 1 },
    (_, half) => `${x(half / 2)},${y(strengthAfter(memory, half / 2))}`,
  );
  const fadesAfter = Math.log(IMPORTANCE / FADE_THRESHOLD) / decayRate(memory);
  return `<polyline points="${points.join(" ")}" fill="none" stroke="${colour}" stroke-width="2"/>
<circle cx="${x(fadesAfter)}" cy="${y(FADE_THRESHOLD)}" r="4" fill="${colour}"/>
<text x="440" y="${50 + 20 * at}" fill="${colour}">${category}: fades after ${Math.round(fadesAfter)} days</text>`;
}

/** Draws docs/forgetting.svg. */
export async function run(): Promise<void> {
  const rows = [0, 0.1, 0.2, 0.3, 0.4, 0.5].map(
    (strength) =>
      `<path d="M50 ${y(strength)}H620" stroke="#e4e4e4"/><text x="42" y="${y(strength)}" dy="4" text-anchor="end">${strength}</text>`,
  );
  const columns = [0, 10, 20, 30, 40].map((days) => `<text x="${x(days)}" y="278" text-anchor="middle">${days}</text>`);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 305" font-family="sans-serif" font-size="12" fill="#444">
<title>Strength over time</title>
<rect width="640" height="305" fill="#fff"/>
<text x="50" y="18">Strength at importance ${IMPORTANCE}, never recalled</text>
<text x="335" y="297" text-anchor="middle">Days of use since the last access</text>
${[...rows, ...columns].join("\n")}
<path d="M50 ${y(FADE_THRESHOLD)}H620" stroke="#777" stroke-dasharray="4 4"/>
${Object.entries(COLOURS).map(curve).join("\n")}
</svg>
`;
  writeFileSync(join(import.meta.dir, "../docs/forgetting.svg"), svg);
}
