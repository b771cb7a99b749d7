import type { Route } from "./route.ts";

/** One of the dashboard's pages. */
export interface View {
  readonly title: string;
  readonly element: HTMLElement;
  /** `stale` when the store may have changed, so that nothing already loaded can be kept. */
  update(route: Route, stale: boolean): void;
}

const CHANGE = "memory-change";

/** Tells whatever is shown that the store has changed. */
export function announceChange(): void {
  dispatchEvent(new Event(CHANGE));
}

export function onChange(listener: () => void): void {
  addEventListener(CHANGE, listener);
}
