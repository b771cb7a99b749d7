import { type Child, fill, h } from "../dom.ts";
import { icon } from "./icon.ts";
import { prose } from "./notice.ts";

const SHOWN_MS = 6000;

/** In the page from the start, or a screen reader would not announce what is put in it. */
export const toasts: HTMLElement = h("div", { class: "toasts", role: "status" });

/** Says what just happened. A failure, or a message with an action, stays until it is dismissed or replaced. */
export function toast(message: string, { failed, action }: { failed?: boolean; action?: Child } = {}): void {
  const dismiss = (): void => element.remove();
  const element = h(
    "div",
    { class: failed ? "toast failed" : "toast" },
    h("span", {}, prose(message)),
    action,
    h("button", { type: "button", "aria-label": "Dismiss", onclick: dismiss }, icon("close")),
  );
  fill(toasts, element);
  if (!failed && !action) setTimeout(dismiss, SHOWN_MS);
}
