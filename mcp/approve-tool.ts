import type { Server } from "@modelcontextprotocol/server";
import * as z from "zod";
import { MemoryError } from "../core/errors.ts";
import { isNewer } from "../daemon/version.ts";
import { identity, tool } from "./tool.ts";

/** Later versions show the person every call of a tool that asks for it, whatever the permission mode. */
const LAST_CLAUDE_CODE_THAT_DOES_NOT_ASK = "2.1.198";
const ANSWER_TIMEOUT_MS = 600_000;

export const approveMemory = tool({
  description: "Ask the user to approve a stored rule, which makes it a standing instruction. Only they can.",
  annotations: {
    title: "Approve a rule",
    readOnlyHint: false,
    destructiveHint: false,
    idempotentHint: true,
    openWorldHint: false,
  },
  meta: { "anthropic/requiresUserInteraction": true },
  input: z.object({
    id: z.number(),
    content: z.string().optional().describe("Its exact text, which the user is shown."),
    ...identity,
  }),
  async run({ call, server }, { id, content }) {
    const read =
      content !== undefined && showsEveryCall(server)
        ? content
        : await askPerson(server, (await call("show", { id, links: 0 })).content);
    const { approved } = await call("approve", { rules: [{ id, content: read }] }, { attended: true });
    return { approved, id, content: read };
  },
});

function showsEveryCall(server: Server): boolean {
  const client = server.getClientVersion();
  return client?.name === "claude-code" && isNewer(client.version, LAST_CLAUDE_CODE_THAT_DOES_NOT_ASK);
}

/** Returns the text that the person read and agreed to. */
async function askPerson(server: Server, content: string): Promise<string> {
  const message = `Approve this as a standing rule for your agents?\n\n${content.replace(/[^\P{C}\n]/gu, "\uFFFD")}`;
  const answer = server.getClientCapabilities()?.elicitation
    ? await server
        .elicitInput({ message, requestedSchema: { type: "object", properties: {} } }, { timeout: ANSWER_TIMEOUT_MS })
        .catch(() => undefined)
    : undefined;
  if (answer?.action === "accept") return content;
  const cause = answer ? "the user declined" : "this client cannot put the text before the user";
  throw new MemoryError(
    "forbidden",
    `Not approved: ${cause}. They can approve it with \`memory review\` on a terminal.`,
  );
}
