import { intArray, type Sql } from "./sql.ts";

/** The pgvector column. Vectors travel in pgvector's binary form: as text they cost fifty times as much. */
export class VectorTable {
  readonly #sql: Sql;
  #typeId: number | undefined;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async read(space: string, ids: readonly number[], model: string): Promise<Map<number, Float32Array[]>> {
    const found = new Map<number, Float32Array[]>();
    if (ids.length === 0) return found;
    const [{ packed }] = await this.#sql.query<{ packed: string | null }>(
      `select encode(string_agg(int4send(id) || int4send(passage) || vector_send(embedding), ''::bytea), 'base64') as packed
       from unnest($2::int[]) wanted, lateral (select * from vectors where space = $1 and id = wanted and model = $3 offset 0) v`,
      [space, intArray(ids), model],
    );
    const bytes = Buffer.from(packed ?? "", "base64");
    for (let at = 0; at < bytes.length; ) {
      const [id, passage, width] = [bytes.readInt32BE(at), bytes.readInt32BE(at + 4), bytes.readUInt16BE(at + 8)];
      const vector = new Float32Array(width);
      at += 12;
      at += bytes.copy(Buffer.from(vector.buffer), 0, at, at + vector.byteLength);
      Buffer.from(vector.buffer).swap32();
      const passages = found.get(id) ?? [];
      passages[passage] = vector;
      found.set(id, passages);
    }
    return found;
  }

  async insert(space: string, vectors: ReadonlyMap<number, readonly Float32Array[]>, model: string): Promise<void> {
    const rows = [...vectors].flatMap(([id, passages]) => passages.map((vector, passage) => ({ id, passage, vector })));
    if (rows.length === 0) return;
    this.#typeId ??= (await this.#sql.query<{ id: number }>("select 'vector'::regtype::oid::int as id"))[0].id;
    await this.#sql.query(
      `insert into vectors select $1, id, $2, passage, embedding
       from unnest($3::int[], $4::int[], $5::vector[]) as given (id, passage, embedding)`,
      [
        space,
        model,
        intArray(rows.map((row) => row.id)),
        intArray(rows.map((row) => row.passage)),
        binaryArray(
          rows.map((row) => row.vector),
          this.#typeId,
        ),
      ],
    );
  }

  /** The memories of a space that have no vectors of a model. */
  async lacking(space: string, model: string): Promise<number[]> {
    const rows = await this.#sql.rows<{ id: number }>(
      "select id from memories where space = $1 except select id from vectors where space = $1 and model = $2",
      [space, model],
    );
    return rows.map((row) => row.id);
  }

  async keepOnly(model: string): Promise<void> {
    await this.#sql.query("delete from vectors where model <> $1", [model]);
  }
}

/** PostgreSQL's binary array: dimensions, flags, element type, length and lower bound, then each element after its size. */
function binaryArray(vectors: readonly Float32Array[], typeId: number): Uint8Array {
  const bytes = Buffer.alloc(20 + vectors.reduce((sum, vector) => sum + 8 + vector.byteLength, 0));
  let at = 0;
  for (const field of [1, 0, typeId, vectors.length, 1]) at = bytes.writeInt32BE(field, at);
  for (const vector of vectors) {
    at = bytes.writeInt32BE(4 + vector.byteLength, at);
    at = bytes.writeUInt16BE(vector.length, at) + 2;
    bytes.set(new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength), at);
    bytes.subarray(at, at + vector.byteLength).swap32();
    at += vector.byteLength;
  }
  return bytes;
}
