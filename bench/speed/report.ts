import type { Spread } from "./timing.ts";

/** Prints figures as they come, and at the end each target beside what was measured. */
export class Report {
  readonly #targets: string[] = [];
  missed = 0;

  figure(name: string, value: string): void {
    console.log(`${name.padEnd(62)} ${value}`);
  }

  times(spreads: Record<string, Spread>, suffix = ""): void {
    for (const [name, { median, p95 }] of Object.entries(spreads))
      this.figure(name + suffix, `${median.toFixed(1)} ms (p95 ${p95.toFixed(1)})`);
  }

  target(name: string, measured: number, bound: "≤" | "≥", limit: number): void {
    const holds = bound === "≤" ? measured <= limit : measured >= limit;
    if (!holds) this.missed++;
    this.#targets.push(
      `| ${name} | ${bound} ${limit} | ${Number(measured.toPrecision(3))} | ${holds ? "met" : "MISSED"} |`,
    );
  }

  print(): void {
    console.log(`\n| What | Target | Measured | |\n|---|---|---|---|\n${this.#targets.join("\n")}`);
  }
}
