import type { PGlite } from "@electric-sql/pglite";

/** 8 kB pages copied at a time. A whole table at once would cost several times its size in memory. */
const PAGES = 500;

/** Copies every live row into a database with the same schema. Nothing that was deleted comes along. */
export async function copyRows(from: PGlite, to: PGlite): Promise<void> {
  const { rows: tables } = await from.query<{ name: string; pages: number }>(
    `select quote_ident(relname) as name, (pg_relation_size(oid) / 8192)::int as pages
     from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace`,
  );
  for (const { name, pages } of tables) {
    await to.exec(`truncate ${name}`);
    for (let page = 0; page < pages; page += PAGES) {
      const rows = `select * from ${name} where ctid >= '(${page},0)' and ctid < '(${page + PAGES},0)'`;
      const { blob } = await from.query(`copy (${rows}) to '/dev/blob' with (format binary)`);
      await to.query(`copy ${name} from '/dev/blob' with (format binary)`, [], { blob });
      if (page % (PAGES * 10) === 0 && page > 0) await to.exec("checkpoint");
    }
  }
}
