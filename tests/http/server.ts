import type { Home, RunOptions } from "../support/home.ts";

export interface Sending {
  key?: string;
  body?: unknown;
  headers?: Record<string, string>;
}

/** A running `memory serve`, on a free port of loopback unless the flags say otherwise. */
export async function startServer(home: Home, flags: string[] = [], options?: RunOptions) {
  const child = home.spawn(["serve", "--json", "--port", "0", ...flags], options);
  let log = "";
  const logged = (async () => {
    for await (const chunk of child.stderr) log += Buffer.from(chunk).toString();
  })();
  const { value } = await child.stdout.getReader().read();
  const started = JSON.parse(Buffer.from(value ?? []).toString() || "{}");
  if (!started.url) throw new Error(`memory serve did not start: ${JSON.stringify(started)} ${log}`);
  const url: string = started.url;

  async function stop(signal: NodeJS.Signals = "SIGTERM") {
    child.kill(signal);
    await logged;
    return child.exited;
  }
  return {
    url,
    pid: child.pid,
    log: () => log,
    stop,
    /** `route` is a method and a path, or only a path for POST. */
    async send(route: string, { key, body, headers }: Sending = {}) {
      const [path, method = "POST"] = route.split(" ").reverse();
      const response = await fetch(url + path, {
        method,
        headers: { ...(key && { Authorization: `Bearer ${key}` }), "Content-Type": "application/json", ...headers },
        body: typeof body === "string" ? body : JSON.stringify(body),
      });
      const text = await response.text();
      const isJson = response.headers.get("Content-Type")?.includes("json");
      return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
    },
    [Symbol.asyncDispose]: async () => void (await stop()),
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** Adds a person whom no other test has. */
export async function newPerson(home: Home, flags: string[] = []): Promise<{ user: string; key: string }> {
  const { user_id, api_key } = await home.json(["user", "add", `p-${crypto.randomUUID().slice(0, 8)}`, ...flags]);
  return { user: user_id, key: api_key };
}
