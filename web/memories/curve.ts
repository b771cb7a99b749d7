import { DAY, decayRate, FADE_THRESHOLD, peakStrength, strengthAfter } from "../../core/forgetting/strength.ts";
import { isCurrent } from "../../core/model/memory.ts";
import type { MemoryView } from "../../core/model/view.ts";
import { type Child, h, svg } from "../dom.ts";
import { ago, counted, percent } from "../format.ts";

const PLOT = { left: 36, right: 472, top: 8, bottom: 104 };
const STEPS = 80;
const LEAST_DAYS = 14;

/** The decay since the last use and ahead, and what a recall today would make of it. */
export function decayCurve(memory: MemoryView): Child {
  const today = Math.max(0, (Date.now() - Date.parse(memory.last_accessed_at)) / DAY);
  const fadesOn = Math.max(0, Math.log(peakStrength(memory) / FADE_THRESHOLD) / decayRate(memory));
  const end = Math.max(fadesOn * 1.15, today * 1.5, today + LEAST_DAYS);
  const x = (day: number): number => PLOT.left + (day / end) * (PLOT.right - PLOT.left);
  const y = (strength: number): number => PLOT.bottom - strength * (PLOT.bottom - PLOT.top);
  const trace = (from: number, to: number, strength: (day: number) => number): string => {
    const days = Array.from({ length: STEPS + 1 }, (_, step) => from + ((to - from) * step) / STEPS);
    return `M${days.map((day) => `${x(day).toFixed(1)} ${y(strength(day)).toFixed(1)}`).join("L")}`;
  };
  const level = (strength: number, kind: string): Child => [
    svg("path", { class: kind, d: `M${PLOT.left} ${y(strength)}H${PLOT.right}` }),
    svg("text", { x: PLOT.left - 6, y: y(strength) + 3.5, "text-anchor": "end" }, percent(strength)),
  ];
  const caption = (day: number, anchor: string, text: string): Child =>
    svg("text", { x: x(day), y: PLOT.bottom + 16, "text-anchor": anchor }, text);

  const unused = (day: number): number => strengthAfter(memory, day);
  const recalled = (day: number): number =>
    strengthAfter({ ...memory, recall_count: memory.recall_count + 1 }, day - today);
  const hasRoom = today / end > 0.25;
  const chart = svg(
    "svg",
    {
      class: "curve",
      viewBox: "0 0 480 126",
      role: "img",
      "aria-label": `Decay curve, at ${percent(memory.strength)}`,
    },
    svg("path", { class: "area", d: `${trace(0, end, unused)}V${PLOT.bottom}H${PLOT.left}Z` }),
    [level(1, "grid"), level(0.5, "grid"), level(FADE_THRESHOLD, "threshold")],
    svg("path", { class: "today", d: `M${x(today)} ${PLOT.top}V${PLOT.bottom}` }),
    isCurrent(memory) && svg("path", { class: "recalled", d: trace(today, end, recalled) }),
    svg("path", { class: "unused", d: trace(0, end, unused) }),
    svg("circle", { cx: x(today), cy: y(unused(today)), r: 4 }),
    hasRoom && caption(0, "start", ago(memory.last_accessed_at)),
    caption(today, today / end > 0.03 ? "middle" : "start", "today"),
    caption(end, "end", `in ${counted(Math.round(end - today), "day")}`),
  );
  const legend = h(
    "p",
    { class: "legend" },
    h("span", { class: "unused" }, "left unused"),
    isCurrent(memory) && h("span", { class: "recalled" }, "if recalled today"),
    h("span", { class: "threshold" }, "may fade"),
  );
  return [chart, legend, h("p", { class: "hint" }, outlook(memory, fadesOn - today))];
}

function outlook({ state, pinned, approved }: MemoryView, daysLeft: number): string {
  if (state !== "active") return `It is ${state}. Restoring it starts the curve afresh.`;
  if (pinned || approved) return `It is ${pinned ? "pinned" : "an approved rule"}, so it never fades.`;
  if (daysLeft <= 0) return "It is weak, and stays only while its project rests or a linked memory is strong.";
  return `Left unused, it may fade in ${counted(Math.ceil(daysLeft), "day")} at the earliest.`;
}
