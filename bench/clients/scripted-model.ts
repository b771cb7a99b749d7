/** What the model does in one turn: says something, or calls a tool. */
export type Turn = string | { readonly tool: string; readonly input: Record<string, unknown> };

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
  const said = typeof turn === "string";
  const block = said
    ? { type: "text", text: turn }
    : { type: "tool_use", id: `toolu_${id}`, name: turn.tool, input: turn.input };
  const stop_reason = said ? "end_turn" : "tool_use";
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", usage };
  if (!streamed) return Response.json({ ...message, content: [block], stop_reason });
  const delta = said
    ? { type: "text_delta", text: turn }
    : { type: "input_json_delta", partial_json: JSON.stringify(turn.input) };
  return stream([
    { type: "message_start", message: { ...message, content: [] } },
    { type: "content_block_start", index: 0, content_block: { ...block, ...(said ? { text: "" } : { input: {} }) } },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ]);
}

function openAiReply(turn: Turn): Response {
  const id = crypto.randomUUID();
  const item =
    typeof turn === "string"
      ? { type: "message", id, role: "assistant", content: [{ type: "output_text", text: turn }] }
      : { type: "function_call", call_id: id, name: turn.tool, arguments: JSON.stringify(turn.input) };
  return stream([
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ]);
}

function geminiReply(turn: Turn, streamed: boolean): Response {
  const part = typeof turn === "string" ? { text: turn } : { functionCall: { name: turn.tool, args: turn.input } };
  const reply = { candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] };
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
