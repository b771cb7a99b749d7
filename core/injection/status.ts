import type { Context } from "../operation.ts";

export const CAPTURE_BOOKMARK = "last-capture";
export const INJECTION_BOOKMARK = "last-injection";

export interface SessionStatus {
  last_capture: { at: string; memories: number } | null;
  last_injection: { at: string; event: string; memories: number } | null;
}

/** When hooks last took something in, and last gave something to a model. */
export async function sessionStatus({ ports: { store }, space }: Context): Promise<SessionStatus> {
  await space.read();
  return {
    last_capture: (await store.bookmark(space.name, CAPTURE_BOOKMARK)) ?? null,
    last_injection: (await store.bookmark(space.name, INJECTION_BOOKMARK)) ?? null,
  } as SessionStatus;
}
