/** The baseline of a cold start, compiled as the product is: opens PGlite on a directory, then loads the embedder. */
import { openModels } from "../../models/models.ts";
import { boot } from "../../storage/pglite/boot.ts";

const [home] = process.argv.slice(2);
const start = performance.now();
const pglite = await boot(`${home}/db`);
await pglite.query("select 1");
await (await openModels({ home, backend: "native" })).embedder.embed(["a first query"]);
console.log(performance.now() - start);
await pglite.close();
process.exit(0);
