import { type PGlite, parse, protocol } from "@electric-sql/pglite";

const { serialize } = protocol;
const NO_SYNC = { syncToFs: false };

/** The names of the statements that each instance has parsed. Our statements are a small, fixed set. */
const statements = new WeakMap<PGlite, Map<string, string>>();

/** Runs a statement that is parsed and planned only once, which is most of what a small one costs in WASM. */
export async function runPrepared<Row>(pglite: PGlite, text: string, parameters: readonly unknown[]): Promise<Row[]> {
  const known = statements.get(pglite) ?? new Map<string, string>();
  statements.set(pglite, known);
  const values = parameters.map((value) => (value === null || value instanceof Uint8Array ? value : String(value)));
  try {
    let statement = known.get(text);
    if (statement === undefined) {
      statement = `statement_${known.size}`;
      await pglite.execProtocolStream(serialize.parse({ name: statement, text }), NO_SYNC);
      known.set(text, statement);
    }
    const run = Buffer.concat([
      serialize.bind({ statement, values }),
      serialize.describe({ type: "P" }),
      serialize.execute({}),
    ]);
    return (parse.parseResults(await pglite.execProtocolStream(run, NO_SYNC), pglite.parsers)[0]?.rows ?? []) as Row[];
  } finally {
    await pglite.execProtocolStream(serialize.sync(), NO_SYNC);
  }
}
