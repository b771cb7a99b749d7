/** Upper bounds, in seconds. */
const BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, Number.POSITIVE_INFINITY];

/** A request as it is counted and logged. The route is a declared pattern, so it holds nothing that a client wrote. */
export interface Served {
  route: string;
  status: number;
  seconds: number;
}

/** This replica's counts since it started. */
export class Metrics {
  inFlight = 0;
  readonly #requests = new Map<string, number>();
  readonly #durations = new Map<string, { buckets: number[]; sum: number }>();

  record({ route, status, seconds }: Served): void {
    const labels = `route="${route}",status="${status}"`;
    this.#requests.set(labels, (this.#requests.get(labels) ?? 0) + 1);
    const { buckets, sum } = this.#durations.get(route) ?? { buckets: BUCKETS.map(() => 0), sum: 0 };
    this.#durations.set(route, {
      buckets: buckets.map((count, at) => (seconds <= BUCKETS[at] ? count + 1 : count)),
      sum: sum + seconds,
    });
  }

  /** In Prometheus's text format. */
  render(): string {
    const requests = [...this.#requests].map(([labels, count]) => `{${labels}} ${count}`);
    const durations = [...this.#durations].flatMap(([route, { buckets, sum }]) => [
      ...BUCKETS.map((le, at) => `_bucket{route="${route}",le="${Number.isFinite(le) ? le : "+Inf"}"} ${buckets[at]}`),
      `_sum{route="${route}"} ${sum}`,
      `_count{route="${route}"} ${buckets.at(-1)}`,
    ]);
    return [
      family("memory_http_requests_total", "counter", "Requests answered.", requests),
      family("memory_http_request_duration_seconds", "histogram", "Time to answer a request.", durations),
      family("memory_http_requests_in_flight", "gauge", "Requests being answered.", [` ${this.inFlight}`]),
      family("process_start_time_seconds", "gauge", "When this replica started.", [
        ` ${performance.timeOrigin / 1000}`,
      ]),
    ].join("");
  }
}

function family(name: string, type: string, help: string, samples: readonly string[]): string {
  return [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`, ...samples.map((sample) => name + sample), ""].join("\n");
}
