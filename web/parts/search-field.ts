import { h } from "../dom.ts";
import { currentRoute, go, type Route } from "../route.ts";
import { icon } from "./icon.ts";

const TYPING_PAUSE_MS = 250;

/** The field for the route's query. `onLeave` is called when the keyboard goes down from it to the results. */
export function searchField(label: string, onLeave: () => void): { element: HTMLElement; update(route: Route): void } {
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, "aria-keyshortcuts": "/" });
  let pause: ReturnType<typeof setTimeout> | undefined;
  const submit = (): void => {
    clearTimeout(pause);
    pause = undefined;
    const { q = "" } = currentRoute();
    if (!input.isConnected || input.value === q) return;
    go({ q: input.value, page: undefined, id: undefined }, q ? "replace" : "assign");
  };
  input.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(submit, TYPING_PAUSE_MS);
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") submit();
    if (event.key === "Escape" && input.value === "") input.blur();
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    onLeave();
  });
  return {
    element: h("div", { class: "query" }, icon("search"), input, h("kbd", { "aria-hidden": "true" }, "/")),
    update({ q = "" }: Route): void {
      if (pause === undefined) input.value = q;
    },
  };
}
