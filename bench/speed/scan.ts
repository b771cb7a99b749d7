import { DAY } from "../../core/forgetting/strength.ts";
import { pagesOf } from "../../core/queue.ts";
import { SqlStore } from "../../storage/sql-store.ts";
import { withDatabase } from "../../tests/support/system.ts";
import { createScanner } from "../../wasm/scanner.ts";
import type { Bench } from "./measures.ts";
import { interleaved, timed } from "./timing.ts";

const K = 10;
const DECAY = { peak: 0.5, rate: 0.096, accessedAt: 0 };
const NOW = 10 * DAY;

/** The kernel against a plain loop and against pgvector, on the largest store's own vectors. */
export async function scan({ report, corpus, models, stores, rounds }: Bench): Promise<void> {
  const [size, home] = [...stores][stores.size - 1];
  const { model, width } = models.embedder;
  const queries = await models.embedder.embed(corpus.queries.slice(0, rounds + 3));
  await withDatabase(home, async (sql) => {
    const store = new SqlStore(sql);
    const [space] = await store.spaces();
    const scanner = createScanner(width);
    const matrix = new Float32Array(size * width);
    for (const ids of pagesOf((await store.ids(space)).slice(0, size), 2000)) {
      for (const [vector] of (await store.vectors(space, ids, model)).values()) {
        matrix.set(vector, scanner.rows * width);
        scanner.write(scanner.rows, vector);
        scanner.setDecay(scanner.rows - 1, DECAY);
      }
    }
    const mask = new Uint8Array(size).fill(1);
    const plain = plainScanner(matrix, size);
    await sql.exec("set enable_seqscan = on");
    const times = await interleaved(15, {
      "WASM scan": (round) => timed(() => scanner.scan(queries[round], mask, NOW, K)),
      "plain TypeScript loop on float32": (round) => timed(() => plain(queries[round], mask)),
      "pgvector's exact scan": (round) =>
        timed(() =>
          sql.query(`select id from vectors order by embedding <#> $1::vector limit ${K}`, [
            `[${queries[round].join(",")}]`,
          ]),
        ),
    });
    report.times(times, `, ${size}`);
    const [wasm, loop, pgvector] = Object.values(times).map((spread) => spread.median);
    report.target("Plain loop's time ÷ the WASM scan's", loop / wasm, "≥", 4);
    report.target("pgvector's time ÷ the WASM scan's", pgvector / wasm, "≥", 10);

    const shared = queries.flatMap((query) => {
      const exact = plain(query, mask);
      return [...scanner.scan(query, mask, NOW, K).top].filter((row) => exact.includes(row));
    });
    report.target("Top 10 shared with float32, %", (100 * shared.length) / (K * queries.length), "≥", 98);
  });
}

/** The kernel's work as anybody would first write it: each row's cosine and strength, and the best rows. */
function plainScanner(matrix: Float32Array, rows: number): (query: Float32Array, mask: Uint8Array) => number[] {
  const [cosines, strengths] = [new Float32Array(rows), new Float32Array(rows)];
  const [peaks, rates, accessed] = [DECAY.peak, DECAY.rate, DECAY.accessedAt].map((value) =>
    new Float64Array(rows).fill(value),
  );
  return (query, mask) => {
    const width = query.length;
    const top: number[] = [];
    for (let row = 0; row < rows; row++) {
      if (!mask[row]) continue;
      const dot = dotAt(matrix, row * width, query);
      cosines[row] = dot;
      strengths[row] = Math.min(1, peaks[row] * Math.exp((-rates[row] * (NOW - accessed[row])) / DAY));
      if (top.length === K && dot <= cosines[top[K - 1]]) continue;
      top.push(row);
      top.sort((a, b) => cosines[b] - cosines[a]).length = Math.min(top.length, K);
    }
    return top;
  };
}

/** A function of its own: written inline, the engine compiles the loop badly, and the baseline is eight times slower. */
function dotAt(matrix: Float32Array, start: number, query: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < query.length; i++) sum += matrix[start + i] * query[i];
  return sum;
}
