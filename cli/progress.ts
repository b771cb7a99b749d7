import { isTerminal, plural, write } from "./terminal.ts";

const BAR_WIDTH = 20;
/** Work that ends sooner than this shows nothing. */
const REDRAW_MS = 200;
const CLEAR_LINE = "\r\x1b[K";

type Unit = readonly [one: string, many: string];

/** One line on a terminal's stderr that shows how far a long job is. Anywhere else it shows nothing. */
export class Progress implements Disposable {
  readonly #verb: string;
  readonly #unit: Unit;
  readonly #total: number | undefined;
  readonly #started = performance.now();
  readonly #timer: ReturnType<typeof setInterval> | undefined;
  #done = 0;

  constructor(verb: string, total?: number, unit: Unit = ["memory", "memories"]) {
    this.#unit = unit;
    this.#verb = verb;
    this.#total = total;
    if (isTerminal(2) && process.env.TERM !== "dumb") this.#timer = setInterval(() => this.#draw(), REDRAW_MS);
  }

  get done(): number {
    return this.#done;
  }

  advance(count: number): void {
    this.#done += count;
  }

  #draw(): void {
    const line = `${this.#verb} ${this.#total ? this.#bar(this.#total) : this.#count()}`;
    write(2, CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  }

  #count(): string {
    return this.#done > 0 ? plural(this.#done, ...this.#unit) : "…";
  }

  #bar(total: number): string {
    const share = Math.min(1, this.#done / total);
    const bar = "█".repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    const seconds = ((performance.now() - this.#started) / 1000) * (1 / share - 1);
    const left = seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
    return `${bar} ${Math.floor(share * 100)}% of ${plural(total, ...this.#unit)}${share > 0 ? `, ${left} left` : ""}`;
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    if (this.#timer) write(2, CLEAR_LINE);
  }
}
