import { codeOf, type ErrorCode, MemoryError, messageOf } from "../core/errors.ts";
import type { InputOf, ResultOf } from "../core/operation.ts";
import type { Operations } from "../core/operations.ts";
import type { Connection } from "./connections.ts";

/** Shorter than a client's patience with a silent owner. */
const DEADLINE_MS = 20_000;

/** The server's refusals that mean the same here. Any other is its own trouble, and may pass. */
const PASSED_ON: readonly ErrorCode[] = [
  "invalid",
  "too_large",
  "refused",
  "not_found",
  "unauthorized",
  "forbidden",
  "conflict",
];

export interface RemoteRequest extends Pick<Connection, "url" | "key">, Partial<Omit<Connection, "url" | "key">> {
  /** Set unless a person is asking. The key is a person's, and an agent must not borrow its rights. */
  agent?: string;
  time_zone?: string;
  requestId?: string;
  deadlineMs?: number;
}

interface Failure {
  error?: { code?: string; message?: string };
}

/** Runs an operation on a team's server. Nothing leaves this machine but through here. */
export async function callServer<Name extends keyof Operations>(
  request: RemoteRequest,
  name: Name,
  input: InputOf<Operations[Name]>,
): Promise<ResultOf<Operations[Name]>> {
  const { url, deadlineMs = DEADLINE_MS } = request;
  const { status, text } = await post(request, name, input, AbortSignal.timeout(deadlineMs)).catch((error: unknown) => {
    const cause =
      error instanceof Error && error.name === "TimeoutError" ? `within ${deadlineMs / 1000} s` : why(error);
    throw new MemoryError("unavailable", `The server at ${url} did not answer ${cause}.`);
  });
  const reply = parse(text);
  if (status === 200 && reply) return reply as ResultOf<Operations[Name]>;
  const { code, message } = (reply as Failure | undefined)?.error ?? {};
  if (typeof message !== "string") {
    throw new MemoryError("unavailable", `${url} does not answer as a memory server does (HTTP ${status}).`);
  }
  const said = code === "unauthorized" ? "the key is unknown or was revoked. Ask whoever runs it for one." : message;
  throw new MemoryError(
    PASSED_ON.find((known) => known === code) ?? "unavailable",
    `The server at ${url} says: ${said}`,
  );
}

async function post(
  { url, key, team, project, alias, agent, time_zone, requestId }: RemoteRequest,
  name: string,
  input: unknown,
  signal: AbortSignal,
): Promise<{ status: number; text: string }> {
  const circumstances = Object.entries({ team, project, alias, agent, time_zone });
  const query = new URLSearchParams(circumstances.filter((entry): entry is [string, string] => entry[1] !== undefined));
  const response = await fetch(`${url}/v1/${name}?${query}`, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${key}`,
      "Content-Type": "application/json",
      ...(requestId && { "Idempotency-Key": requestId }),
    },
    body: JSON.stringify(input),
    // The text is for the server that the person named, and no other.
    redirect: "manual",
    signal,
  });
  return { status: response.status, text: await response.text() };
}

function why(error: unknown): string {
  return `(${codeOf(error) ?? messageOf(error)})`;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
