import { readSettings } from "../home/settings.ts";
import { showRecall } from "./recall.ts";
import { Shell } from "./shell.ts";

const SWITCHES = ["--fast", "--peek", "--json"];

/**
 * Serves the usual form of a recall, which is words and these switches, without loading the parser of every other form:
 * that takes a quarter of the whole command's time. False if the arguments are anything else.
 */
export async function quickRecall(args: readonly string[]): Promise<boolean> {
  const at = args.indexOf("-k");
  const k = at >= 0 && /^\d{1,3}$/.test(args[at + 1]) ? Number(args[at + 1]) : undefined;
  const words = (k === undefined ? args : args.toSpliced(at, 2)).filter((arg) => !SWITCHES.includes(arg));
  if (words.length === 0 || words.some((word) => word.startsWith("-"))) return false;
  const [fast, peek, json] = SWITCHES.map((flag) => args.includes(flag));
  await showRecall(new Shell(await readSettings(), json), { query: words.join(" "), k, fast, peek });
  return true;
}
