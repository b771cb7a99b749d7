import type { Subprocess } from "bun";

/** The least client that can time a server: an SDK's own start-up and checks would be charged to both sides. */
export class RawMcp implements Disposable {
  readonly #server: Subprocess<"pipe", "pipe", "ignore">;
  readonly #output: ReadableStreamDefaultReader<string>;
  #requests = 0;

  private constructor(command: string[], env: Record<string, string | undefined>) {
    this.#server = Bun.spawn(command, { env, cwd: env.HOME, stdin: "pipe", stdout: "pipe", stderr: "ignore" });
    this.#output = this.#server.stdout.pipeThrough(new TextDecoderStream()).getReader();
  }

  /** Resolves at the reply to `tools/list`. */
  static async start(command: string[], env: Record<string, string | undefined>): Promise<RawMcp> {
    const client = new RawMcp(command, env);
    await client.#request("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "bench", version: "1" },
    });
    client.#send({ method: "notifications/initialized" });
    await client.#request("tools/list", {});
    return client;
  }

  get pid(): number {
    return this.#server.pid;
  }

  async call(name: string, given: object): Promise<void> {
    const reply = await this.#request("tools/call", { name, arguments: given });
    if (!reply.includes('"result"') || reply.includes('"isError":true')) throw new Error(`${name} failed: ${reply}`);
  }

  [Symbol.dispose](): void {
    this.#server.kill();
  }

  #send(message: object): void {
    this.#server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    this.#server.stdin.flush();
  }

  async #request(method: string, params: object): Promise<string> {
    this.#send({ id: ++this.#requests, method, params });
    let line = "";
    while (!line.endsWith("\n")) {
      const { value } = await this.#output.read();
      if (value === undefined) throw new Error(`The server ended before it answered ${method}.`);
      line += value;
    }
    return line;
  }
}
