export interface Call {
  readonly tool: string;
  readonly input: Record<string, unknown>;
  /** What the model says before it. */
  readonly say?: string;
}

/** What the model does in one turn: says something, or calls a tool. */
export type Turn = string | Call;

function piecesOf(turn: Turn): Turn[] {
  return typeof turn !== "string" && turn.say ? [turn.say, turn] : [turn];
}

export interface ScriptedModel extends AsyncDisposable {
  readonly url: string;
  /** The body of every request for a completion so far, oldest first. */
  readonly requests: string[];
}

type StreamEvent = { type?: string } & Record<string, unknown>;

function stream(events: readonly StreamEvent[]): Response {
  const lines = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
  );
  return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } });
}

function anthropicReply(turn: Turn, streamed: boolean): Response {
  const id = crypto.randomUUID();
  const blocks = piecesOf(turn).map((piece) =>
    typeof piece === "string"
      ? { type: "text", text: piece }
      : { type: "tool_use", id: `toolu_${id}`, name: piece.tool, input: piece.input },
  );
  const stop_reason = typeof turn === "string" ? "end_turn" : "tool_use";
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", usage };
  if (!streamed) return Response.json({ ...message, content: blocks, stop_reason });
  const events = blocks.flatMap(({ text, input, ...block }, index) => [
    { type: "content_block_start", index, content_block: { ...block, ...(input ? { input: {} } : { text: "" }) } },
    {
      type: "content_block_delta",
      index,
      delta: input ? { type: "input_json_delta", partial_json: JSON.stringify(input) } : { type: "text_delta", text },
    },
    { type: "content_block_stop", index },
  ]);
  return stream([
    { type: "message_start", message: { ...message, content: [] } },
    ...events,
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ]);
}

function openAiReply(turn: Turn): Response {
  const id = crypto.randomUUID();
  const items = piecesOf(turn).map((piece) =>
    typeof piece === "string"
      ? { type: "message", id, role: "assistant", content: [{ type: "output_text", text: piece }] }
      : { type: "function_call", call_id: id, name: piece.tool, arguments: JSON.stringify(piece.input) },
  );
  return stream([
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ]);
}

function geminiReply(turn: Turn, streamed: boolean): Response {
  const parts = piecesOf(turn).map((piece) =>
    typeof piece === "string" ? { text: piece } : { functionCall: { name: piece.tool, args: piece.input } },
  );
  const reply = { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] };
  return streamed ? stream([reply]) : Response.json(reply);
}

/**
 * A model on loopback that answers from a script, in the dialects of Anthropic's Messages API, OpenAI's Responses API
 * and Gemini's. It lets a real client run without a network, and shows what that client would have sent.
 */
export function startScriptedModel(script: (request: string) => Turn | Promise<Turn> = () => "Noted."): ScriptedModel {
  const requests: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const { pathname } = new URL(request.url);
      if (request.method !== "POST" || !/(\/messages|\/responses|generateContent)$/i.test(pathname)) {
        return new Response(null, { status: 404 });
      }
      const body = await request.text();
      requests.push(body);
      const turn = await script(body);
      if (pathname.endsWith("/messages")) return anthropicReply(turn, JSON.parse(body).stream === true);
      return pathname.endsWith("/responses") ? openAiReply(turn) : geminiReply(turn, pathname.includes(":stream"));
    },
  });
  return { url: server.url.origin, requests, [Symbol.asyncDispose]: () => server.stop(true) };
}
