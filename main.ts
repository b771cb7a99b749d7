// Nothing heavy may load before the command is known: this file runs ahead of every prompt.
import { VERSION } from "./platform/version.ts";

const args = process.argv.slice(2);
const [first] = args;

if (args.length === 1 && (first === "--version" || first === "-V")) {
  console.log(VERSION);
} else if (first === "hook" && !args.includes("--help")) {
  await (await import("./cli/commands/hook.ts")).runHook(args.slice(1));
} else if (first === "owner" && args.length === 2) {
  await (await import("./daemon/daemon.ts")).runDaemon(args[1]);
} else if (args.length === 0 ? !process.getBuiltinModule("node:tty").isatty(0) : args.join() === "mcp") {
  // One of these stays in memory for every open window, so it does without the command line's parser.
  const [{ serveOnStdio }, { readSettings }] = await Promise.all([
    import("./mcp/stdio.ts"),
    import("./home/settings.ts"),
  ]);
  serveOnStdio(readSettings);
} else {
  await (await import("./cli/run.ts")).run(args);
}
