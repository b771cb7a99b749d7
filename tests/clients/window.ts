import { expect } from "bun:test";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { MemoryView } from "../../core/model/view.ts";
import { type Home, until } from "../support/home.ts";
import { line } from "./transcript-lines.ts";

/** Tests on a busy machine must not meet the deadline that keeps real clients from waiting. */
export const PATIENT = { MEMORY_HOOK_DEADLINE_MS: "120000" };

/** A project of a user whom no other test has, with its folder among Claude Code's transcripts. */
export function newProject(shared: Home) {
  return projectIn(shared.newUser(), crypto.randomUUID());
}

export function projectIn(home: Home, name: string) {
  const cwd = home.folder(`code/${name}`);
  const transcripts = home.folder(`.claude/projects/${cwd.replace(/[^a-zA-Z0-9]/g, "-")}`);
  const json = (args: string[]) => home.json(args, { cwd });

  /** One Claude Code session, as its hooks see it. */
  function open(sessionEnv = {}) {
    const session_id = crypto.randomUUID();
    const transcript_path = join(transcripts, `${session_id}.jsonl`);
    return {
      id: session_id,
      write: (type: string, content: unknown, fields?: object) =>
        appendFileSync(transcript_path, line(type, content, { sessionId: session_id, cwd, ...fields })),
      /** A whole turn in the transcript: the request, the calls that were made, and the reply. */
      async turn(prompt: string, calls: unknown[][], reply: string, fields = {}) {
        this.write("user", prompt, fields);
        for (const [name, input, content = "", is_error = false] of calls) {
          const id = crypto.randomUUID();
          this.write("assistant", [{ type: "tool_use", id, name, input }], fields);
          this.write("user", [{ type: "tool_result", tool_use_id: id, content, is_error }], fields);
        }
        this.write("assistant", reply, fields);
        await this.hook("stop");
      },
      /** What the model and the person were given. */
      async hook(event: string, fields = {}, env = sessionEnv) {
        const stdin = JSON.stringify({ session_id, transcript_path, cwd, ...fields });
        const { code, stdout, stderr } = await home.run(["hook", event], { stdin, env });
        expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
        const { hookSpecificOutput, systemMessage = "" } = JSON.parse(stdout || "{}");
        return { context: hookSpecificOutput?.additionalContext ?? "", notice: systemMessage };
      },
    };
  }

  /** All but the digests that is stored once capture has ended, oldest first. */
  async function stored() {
    await until(async () => !(await json(["status"])).capturing);
    const { memories }: { memories: MemoryView[] } = await json(["list", "--limit", "1000"]);
    return memories.filter(({ ref }) => ref !== "digest").reverse();
  }

  return {
    home,
    cwd,
    transcripts,
    json,
    open,
    stored,
    texts: async () => (await stored()).map(({ content }) => content),
  };
}
