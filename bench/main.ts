import { readdirSync } from "node:fs";
import { messageOf } from "../core/errors.ts";

const [name, ...args] = process.argv.slice(2);

/** A benchmark is a file here that exports `run`. */
const benchmarks: string[] = [];
for (const file of readdirSync(import.meta.dir).filter((each) => each.endsWith(".ts") && each !== "main.ts")) {
  const source = await Bun.file(`${import.meta.dir}/${file}`).text();
  if (/^export (async )?function run\(/m.test(source)) benchmarks.push(file.slice(0, -".ts".length));
}

if (!benchmarks.includes(name)) {
  console.error(`Name a benchmark: npm run bench -- ${benchmarks.sort().join(" | ")}`);
  process.exit(2);
}
try {
  await (await import(`./${name}.ts`)).run(args);
} catch (error) {
  console.error(process.env.DEBUG ? error : messageOf(error));
  process.exitCode = 1;
}
process.exit();
