import type { Context } from "../operation.ts";

export const CAPTURE_MARK = "last-capture";
export const INJECTION_MARK = "last-injection";

export interface SessionStatus {
  last_capture: { at: string; memories: number } | null;
  last_injection: { at: string; event: string; memories: number } | null;
}

/** When hooks last took something in, and last gave something to a model. */
export async function sessionStatus({ parts: { store }, space }: Context): Promise<SessionStatus> {
  await space.read();
  return {
    last_capture: (await store.mark(space.name, CAPTURE_MARK)) ?? null,
    last_injection: (await store.mark(space.name, INJECTION_MARK)) ?? null,
  } as SessionStatus;
}
