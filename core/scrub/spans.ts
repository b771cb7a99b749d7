export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Replaces each span of a text. Spans that overlap become one, which the first of them speaks for. */
export function replaceSpans<S extends Span>(
  text: string,
  spans: readonly S[],
  replacement: (span: S) => string,
): string {
  let result = "";
  let copied = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    if (span.start >= copied) result += text.slice(copied, span.start) + replacement(span);
    copied = Math.max(copied, span.end);
  }
  return result + text.slice(copied);
}
