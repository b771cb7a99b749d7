import * as z from "zod";
import { messageOf } from "../../core/errors.ts";
import { type Agent, preambleOf } from "./agent.ts";
import { type Declared, Toolbox } from "./toolbox.ts";

/** A model that is still calling tools after this many requests is going round in circles. */
const MOST_REQUESTS = 8;
const COMPLAINT_LENGTH = 300;

const toolCall = z.looseObject({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) });
const message = z.looseObject({ content: z.string().nullish(), tool_calls: z.array(toolCall).nullish() });
const completion = z.object({
  choices: z.array(z.object({ message })).min(1),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).nullish(),
});
type Completion = z.output<typeof completion>;

async function complete(url: string, body: object, signal: AbortSignal): Promise<Completion> {
  const key = process.env.MEMORY_EVAL_API_KEY;
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(
    (error: unknown) => {
      throw new Error(`Cannot reach ${url}: ${messageOf(error)}`);
    },
  );
  const text = await response.text();
  const complaint = text.slice(0, COMPLAINT_LENGTH);
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${complaint}`);
  try {
    return completion.parse(JSON.parse(text));
  } catch {
    throw new Error(`${url} did not answer with a chat completion: ${complaint}`);
  }
}

function offer(declared: readonly Declared[]): object {
  return declared.length === 0 ? {} : { tools: declared.map((each) => ({ type: "function", function: each })) };
}

function tokensOf(replies: readonly Completion[], field: "prompt_tokens" | "completion_tokens"): number | undefined {
  const counts = replies.flatMap(({ usage }) => usage?.[field] ?? []);
  return counts.length === 0 ? undefined : counts.reduce((sum, count) => sum + count);
}

/** A model behind an OpenAI-compatible API, such as Ollama's or llama.cpp's. Its only tools are the memory's. */
export function endpointAgent(base: string, model: string): Agent {
  const url = `${base.replace(/\/+$/, "").replace(/\/chat\/completions$/, "")}/chat/completions`;
  return {
    describe: (window) => [
      ...Object.entries(window.wiring.mcpServers).map(
        ([name, { command, args }]) => `tools of ${name}: ${[command, ...args].join(" ")}`,
      ),
      `POST ${url} ${JSON.stringify({ model, temperature: 0, system: preambleOf(window), user: window.prompt })}`,
    ],
    async ask(window, signal) {
      await using toolbox = new Toolbox();
      await toolbox.connect(window, signal);
      const messages: object[] = [
        { role: "system", content: [preambleOf(window), ...toolbox.instructions].join("\n\n").trimEnd() },
        { role: "user", content: window.prompt },
      ];
      const saw = [window.context];
      const replies: Completion[] = [];
      while (replies.length < MOST_REQUESTS) {
        const reply = await complete(url, { model, temperature: 0, messages, ...offer(toolbox.declared) }, signal);
        replies.push(reply);
        const said = reply.choices[0].message;
        if (!said.tool_calls?.length) {
          return {
            answer: said.content ?? "",
            saw,
            calls: toolbox.calls,
            input_tokens: tokensOf(replies, "prompt_tokens"),
            output_tokens: tokensOf(replies, "completion_tokens"),
          };
        }
        messages.push(said);
        for (const { id, function: called } of said.tool_calls) {
          const content = await toolbox.call(called.name, called.arguments, signal);
          messages.push({ role: "tool", tool_call_id: id, content });
          saw.push(content);
        }
      }
      throw new Error(`The model was still calling tools after ${MOST_REQUESTS} requests.`);
    },
  };
}
