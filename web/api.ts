import { type ErrorCode, MemoryError } from "../core/errors.ts";
import type { InputOf, ResultOf } from "../core/operation.ts";
import type { DaemonOperations } from "../daemon/operations.ts";
import type { OfferedName, Viewer } from "../http/dashboard/app.ts";
import { currentRoute } from "./route.ts";

/** Storage, unlike a cookie, belongs to one port. It lets a reload and a second tab stay signed in. */
const SESSION = "session";

export function call<Name extends OfferedName>(
  name: Name,
  input: InputOf<DaemonOperations[Name]>,
): Promise<ResultOf<DaemonOperations[Name]>> {
  const { project = "" } = currentRoute();
  return post(`/api/${name}?${new URLSearchParams({ project })}`, input);
}

/** Spends the token in the address, if there is one. A browser that spent it earlier is let in by its session. */
export async function signIn(): Promise<Viewer> {
  const { token } = currentRoute();
  let refusal: unknown;
  if (token !== undefined) {
    history.replaceState(null, "", location.pathname);
    try {
      localStorage.setItem(SESSION, (await post<{ session: string }>("/session", { token })).session);
    } catch (error) {
      refusal = error;
    }
  }
  return post<Viewer>("/api/viewer", {}).catch((error: unknown) => Promise.reject(refusal ?? error));
}

async function post<Result>(path: string, input: unknown): Promise<Result> {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${localStorage.getItem(SESSION)}` };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(input) }).catch(() => {
    throw new MemoryError("unavailable", "The dashboard has stopped. Run `memory ui` again, and open its new link.");
  });
  if (response.ok) return response.json();
  const { error }: { error: { code: ErrorCode; message: string } } = await response.json();
  throw new MemoryError(error.code, error.message);
}
