import { messageOf } from "../../core/errors.ts";
import { type Child, h } from "../dom.ts";
import { type IconName, icon } from "./icon.ts";

/** A message, with what it puts in backticks set as code. */
export function prose(message: string): Child {
  return message.split("`").map((part, at) => (at % 2 === 1 ? h("code", {}, part) : part));
}

/** Fills a place that has nothing to show, and says what to do about it. */
export function emptyState(symbol: IconName, title: string, message: string, ...actions: Child[]): HTMLElement {
  return h("div", { class: "empty" }, icon(symbol), h("h2", {}, title), h("p", {}, prose(message)), actions);
}

/** `cleared` is the address of the same place without its search and filters. */
export function nothingMatches(cleared: string): HTMLElement {
  const clear = h("a", { class: "button", href: cleared }, "Clear the search and filters");
  return emptyState("search", "Nothing matches", "Try other words, or fewer filters.", clear);
}

export function errorState(title: string, error: unknown, ...actions: Child[]): HTMLElement {
  return h("div", { role: "alert", class: "failed" }, emptyState("warning", title, messageOf(error), actions));
}

export function warning(message: string): HTMLElement {
  return h("p", { class: "warning" }, icon("warning"), h("span", {}, prose(message)));
}
