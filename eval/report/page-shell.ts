import { html, raw } from "hono/html";
import { PAGE_STYLE } from "./page-style.ts";

/** `html` escapes whatever is put into it, unless that is markup which it made itself. */
export type Markup = ReturnType<typeof html>;

export function limitList(limits: readonly string[]): Markup {
  return html`<section><h2>Limits</h2><ul>${limits.map((limit) => html`<li>${limit}</li>`)}</ul></section>`;
}

/** One page with no script, which loads nothing. */
export async function pageOf(title: string, body: Markup): Promise<string> {
  const page = await html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title><style>${raw(PAGE_STYLE)}</style></head>
<body><main>
${body}
</main></body></html>
`;
  return page.toString();
}
