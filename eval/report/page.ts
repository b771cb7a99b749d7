import { html } from "hono/html";
import { dayOf } from "../../core/dates.ts";
import { localTimeZone } from "../../platform/process.ts";
import { MISS_STAGES, STAGE_TITLES } from "../miss.ts";
import { ARMS, type Arm, type Trial } from "../trial.ts";
import { limitList, type Markup, pageOf } from "./page-shell.ts";
import type { Report } from "./report.ts";
import type { Score } from "./scores.ts";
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
} from "./wording.ts";

const MARKS: Record<Trial["outcome"], string> = { right: "✓", wrong: "✗", error: "Error:" };
/** A list longer than this starts folded. */
const SHORT_LIST = 12;

function armChart(arm: Arm, score: Score): Markup {
  const { low, high } = score.interval;
  return html`<div class="arm ${arm}">
<p><b>${percent(score.accuracy)}</b> ${ARM_TITLES[arm]} <span class="quiet">${tally(score)} right, 95% interval ${range(score)}</span></p>
<div class="track" aria-hidden="true"><div class="bar" style="width:${percent(score.accuracy ?? 0)}"></div>
<div class="interval" style="left:${percent(low)};width:${percent(high - low)}"></div></div></div>`;
}

function missChart({ misses }: Report): Markup[] {
  const most = Math.max(1, ...Object.values(misses));
  return MISS_STAGES.filter((stage) => stage !== "untraced" || misses.untraced > 0).map(
    (stage) => html`<div class="stage miss"><span>${STAGE_TITLES[stage]}</span>
<div class="track" aria-hidden="true"><div class="bar" style="width:${percent(misses[stage] / most)}"></div></div>
<span>${misses[stage]}</span></div>`,
  );
}

function figures(corner: string, rows: readonly string[][]): Markup {
  return html`<table class="figures"><thead><tr><th>${corner}</th>${ARMS.map((arm) => html`<th>${ARM_TITLES[arm]}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody></table>`;
}

function groupTable({ groups }: Report): Markup | undefined {
  if (groups.length === 0) return undefined;
  const rows = groups.map((group) => [
    group.name,
    ...ARMS.map((arm) => `${percent(group[arm].accuracy)} (${tally(group[arm])})`),
  ]);
  return html`<section><h2>By group</h2>${figures("Right answers", rows)}</section>`;
}

function answer({ outcome, answer, error, miss }: Trial): Markup {
  return html`<p class="answer ${outcome}"><b>${MARKS[outcome]}</b> ${answer ?? error}</p>
${miss && html`<p class="quiet">${miss.detail} ${miss.stage !== "model" && miss.remedy}</p>`}`;
}

function questionRow(trials: readonly Trial[]): Markup {
  const [{ told, question, expected }] = trials;
  const answers = (arm: Arm): Markup[] => trials.filter((trial) => trial.arm === arm).map(answer);
  return html`<tr><td>${told && html`<p class="quiet">Told: ${told}</p>`}<p>${question}</p><p class="quiet">Expected: ${expected}</p></td>
${ARMS.map((arm) => html`<td data-arm="${ARM_TITLES[arm]}">${answers(arm)}</td>`)}</tr>`;
}

function headingOf(trials: readonly Trial[]): string {
  const stage = trials.find(({ miss }) => miss)?.miss?.stage;
  if (stage) return STAGE_TITLES[stage];
  const isWhole = trials.some(({ arm }) => arm === "memory") && trials.every(({ outcome }) => outcome !== "error");
  return isWhole ? "Right with memory" : "Unfinished";
}

function questionLists({ trials }: Report): Markup[] {
  const lists = Map.groupBy(Map.groupBy(trials, ({ id }) => id).values(), headingOf);
  return ["Unfinished", ...Object.values(STAGE_TITLES), "Right with memory"].flatMap((heading) => {
    const questions = lists.get(heading);
    if (!questions) return [];
    return html`<details ${questions.length <= SHORT_LIST && "open"}><summary>${heading} (${questions.length})</summary>
<table class="answers"><thead><tr><th>Question</th>${ARMS.map((arm) => html`<th>${ARM_TITLES[arm]}</th>`)}</tr></thead>
<tbody>${questions.map(questionRow)}</tbody></table></details>`;
  });
}

export function renderPage(report: Report): Promise<string> {
  const { title, started_at, arms, paired, limits } = report;
  const unfinished = unfinishedNote(report);
  return pageOf(
    `${title}: with and without memory`,
    html`<header><p class="quiet">${title}, ${dayOf(started_at, localTimeZone())}</p><h1>${verdict(report)}</h1>
<p>${setting(report)}.</p>${unfinished && html`<p class="warning">${unfinished}</p>`}</header>
<section><h2>Right answers</h2>${ARMS.map((arm) => armChart(arm, arms[arm]))}<p>${pairing(paired)}</p></section>
<div class="columns">
<section><h2>Misses with memory, by first broken link</h2>${missChart(report)}<p class="quiet note">${hitNote(report)}</p></section>
<section><h2>Tokens and time</h2>${figures("Mean for a question", costRows(arms.control, arms.memory))}</section>
</div>
${groupTable(report)}
${limitList(limits)}
<section><h2>Every answer</h2>${questionLists(report)}</section>`,
  );
}
