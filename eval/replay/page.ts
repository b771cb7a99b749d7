import { html } from "hono/html";
import { zonedTime } from "../../core/dates.ts";
import { localTimeZone } from "../../platform/process.ts";
import { limitList, type Markup, pageOf } from "../report/page-shell.ts";
import type { Example, Examples } from "./examples.ts";
import type { ReplayReport } from "./replay.ts";
import { COLUMNS, headlineOf, measureRows, spanOf } from "./wording.ts";

const TITLES: Record<keyof Examples, string> = {
  found: "Began with a related session",
  missed: "Missed: a related session was there, and was not quoted",
  unrelated: "Quoted a session, though none was related",
  warned: "Warned before a repeated failure",
  answered: "Told of the earlier time right after a failure",
  unwarned: "Missed: a failure came again, and nothing was told",
  chatter: "Spoke on a short prompt",
};
const MOST_FILES = 3;

function example({ session, at, cause, told, related }: Example): Markup {
  const files =
    related && related.files.slice(0, MOST_FILES).join(", ") + (related.files[MOST_FILES] ? " and more" : "");
  return html`<article><p class="quiet">${zonedTime(at, localTimeZone())}, session ${session}</p>
<p class="answer"><b>${cause}</b></p>
${related && html`<p class="quiet">An earlier session also edited ${files}. It began: ${related.asked}</p>`}
${told ? html`<pre>${told}</pre>` : html`<p class="quiet">Nothing was told.</p>`}</article>`;
}

function exampleLists({ examples }: ReplayReport): Markup[] {
  return Object.entries(examples)
    .filter(([, { count }]) => count > 0)
    .map(
      ([name, { count, shown }]) => html`<details><summary>${TITLES[name as keyof Examples]}
<span class="quiet">${shown.length < count ? `${shown.length} of ${count}` : count}</span></summary>${shown.map(example)}</details>`,
    );
}

export function renderReplayPage(report: ReplayReport): Promise<string> {
  const rows = measureRows(report).map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  return pageOf(
    "Your history, replayed through memory",
    html`<header><p class="quiet">${spanOf(report)}</p><h1>${headlineOf(report)}</h1></header>
<section><table class="figures"><thead><tr><th>Measure</th>${COLUMNS.map((name) => html`<th>${name}</th>`)}</tr></thead><tbody>${rows}</tbody></table>
<p class="quiet note">“Latest session” starts each session with the first and last message of the one before. “Keyword search” answers each prompt with the three best earlier messages by BM25.</p></section>
${limitList(report.limits)}
<section><h2>Examples, spread evenly over the history</h2>${exampleLists(report)}</section>`,
  );
}
