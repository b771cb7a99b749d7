import { describeError } from "../core/errors.ts";
import { quickRecall } from "./quick-recall.ts";
import { printable, write } from "./terminal.ts";

/** Runs one command line, and sets the exit code: 0 for success, 1 for a failure or refusal, 2 for wrong usage. */
export async function run(args: readonly string[]): Promise<void> {
  try {
    if (args[0] === "recall" && (await quickRecall(args.slice(1)))) return;
    await (await import("./run-command.ts")).runCommand(args);
  } catch (thrown) {
    const error = describeError(thrown);
    const options = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
    if (options.includes("--json")) write(1, `${JSON.stringify({ error })}\n`);
    else write(2, `${error.message.split("\n").map(printable).join("\n")}\n`);
    process.exitCode = error.code === "invalid" ? 2 : 1;
  }
}
