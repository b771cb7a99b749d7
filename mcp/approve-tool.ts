import { inputRequired } from "@modelcontextprotocol/server";
import * as z from "zod";
import { MemoryError } from "../core/errors.ts";
import { revealed } from "../core/injection/revealed.ts";
import { isNewer } from "../platform/version.ts";
import { type Peer, QuestionForClient } from "./peer.ts";
import { tool } from "./tool.ts";

/** Later versions show the person every call of a tool that asks for it, whatever the permission mode. */
const LAST_CLAUDE_CODE_THAT_DOES_NOT_ASK = "2.1.198";
const ANSWER_TIMEOUT_MS = 600_000;

const consent = z.object({
  action: z.literal("accept"),
  content: z.object({ approve: z.literal(true).optional() }).nullish(),
});

/** What each open question showed, by a token that its answer brings back. So an answer counts once, and for that text. */
const unanswered = new Map<string, { id: number; content: string }>();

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
  }),
  async run({ call, peer }, { id, content }) {
    // Claude Code shows an argument as it is, so a text that hides characters is put before the person by us.
    const isShown = content !== undefined && showsEveryCall(peer) && revealed(content) === content;
    const read = isShown
      ? content
      : await askPerson(peer, id, async () => (await call("show", { id, links: 0 })).content);
    const { approved } = await call("approve", { rules: [{ id, content: read }] }, { attended: true });
    return { approved, id, content: read };
  },
});

function showsEveryCall({ info }: Peer): boolean {
  return info?.name === "claude-code" && isNewer(info.version, LAST_CLAUDE_CODE_THAT_DOES_NOT_ASK);
}

/** Returns the text that the person read and agreed to. */
async function askPerson(peer: Peer, id: number, currentText: () => Promise<string>): Promise<string> {
  const { state = "", answer } = peer.retry ?? {};
  const asked = unanswered.get(state);
  unanswered.delete(state);
  if (asked?.id === id) return agreed(asked.content, answer);

  const content = await currentText();
  const { elicitation } = peer.capabilities;
  if (!elicitation || (elicitation.url && !elicitation.form)) return agreed(content, undefined);
  const question = inputRequired.elicit({
    message: `Approve this as a standing rule for your agents?\n\n${revealed(content)}`,
    // Codex, when it may do anything, accepts a form that asks for nothing without showing it.
    requestedSchema: {
      type: "object",
      properties: { approve: { type: "boolean", title: "Approve", default: true } },
      required: ["approve"],
    },
  });
  if (!peer.answersByRetry) return agreed(content, await peer.ask(question, ANSWER_TIMEOUT_MS));
  const token = crypto.randomUUID();
  unanswered.set(token, { id, content });
  setTimeout(() => unanswered.delete(token), ANSWER_TIMEOUT_MS).unref();
  throw new QuestionForClient(question, token);
}

function agreed(content: string, answer: unknown): string {
  if (consent.safeParse(answer).success) return content;
  const cause = answer ? "the user declined" : "this client cannot put the text before the user";
  throw new MemoryError(
    "forbidden",
    `Not approved: ${cause}. They can approve it with \`memory review\` on a terminal.`,
  );
}
