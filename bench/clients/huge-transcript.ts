import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codingEpisodes } from "../coding/coding-set.ts";
import { residentMegabytes } from "../speed/process-use.ts";
import { report } from "./report.ts";
import { MEMORY, Sandbox } from "./sandbox.ts";

const MEGABYTE = 1_000_000;
/** A real transcript is nearly all tool output. Here each message comes with this much of it. */
const TOOL_OUTPUT = "2026-05-08T13:56:00Z GET /api/orders 200 in 12 ms\n".repeat(2000);

interface Status {
  pid: number;
  memories: number;
  capturing: boolean;
}

function lineOf(type: string, content: unknown): string {
  const envelope = { type, uuid: crypto.randomUUID(), timestamp: new Date().toISOString() };
  return `${JSON.stringify({ ...envelope, message: { role: type, content } })}\n`;
}

/** Returns how many messages it holds before the torn line. */
function writeTranscript(path: string, bytes: number, tornLine: string): number {
  const episodes = codingEpisodes();
  let messages = 0;
  for (writeFileSync(path, ""); statSync(path).size < bytes; messages++) {
    const said = lineOf(messages % 2 ? "assistant" : "user", `${episodes[messages].content} (${messages})`);
    appendFileSync(path, said + lineOf("user", [{ type: "tool_result", content: TOOL_OUTPUT }]));
  }
  appendFileSync(path, tornLine);
  return messages;
}

/** Fires the Stop hook and waits for capture to end, watching the daemon's resident memory. */
async function capture(sandbox: Sandbox, path: string): Promise<{ added: number; peak: number; detail: string }> {
  const before = await sandbox.memory<Status>("status");
  let peak = residentMegabytes(before.pid);
  const watch = setInterval(() => {
    peak = Math.max(peak, residentMegabytes(before.pid));
  }, 20);
  const start = performance.now();
  await sandbox.run([MEMORY, "hook", "stop"], {
    stdin: JSON.stringify({ session_id: path, cwd: sandbox.project, transcript_path: path }),
  });
  const hook = performance.now() - start;
  while ((await sandbox.memory<Status>("status")).capturing) await Bun.sleep(500);
  clearInterval(watch);
  const added = (await sandbox.memory<Status>("status")).memories - before.memories;
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  return {
    added,
    peak,
    detail: `${added} added in ${seconds} s; hook ${hook.toFixed(0)} ms; daemon's peak ${peak.toFixed(0)} MB`,
  };
}

/** A transcript ten times as large must not take more memory in proportion, or even a good part of its size. */
export async function checkHugeTranscript(): Promise<void> {
  await using sandbox = new Sandbox();
  const [small, huge] = [join(sandbox.home, "small.jsonl"), join(sandbox.home, "huge.jsonl")];
  const last = lineOf("user", "The last line was torn in two.");
  const few = writeTranscript(small, 20 * MEGABYTE, "");
  const many = writeTranscript(huge, 200 * MEGABYTE, last.slice(0, -20));

  const baseline = await capture(sandbox, small);
  report("20 MB, the baseline", baseline.added === few, baseline.detail);
  const first = await capture(sandbox, huge);
  report("200 MB with a torn last line", first.added === many, first.detail);
  report(
    "memory is bounded",
    first.peak - baseline.peak < 100,
    `${(first.peak - baseline.peak).toFixed(0)} MB over the baseline`,
  );
  const second = await capture(sandbox, huge);
  report("a second run adds nothing", second.added === 0, second.detail);
  appendFileSync(huge, last.slice(-20));
  report("the torn line is captured once it is whole", (await capture(sandbox, huge)).added === 1);
}
