import { h } from "./dom.ts";
import { button } from "./parts/button.ts";
import { openDialog } from "./parts/dialog.ts";

const SHORTCUTS = [
  [["/"], "Search"],
  [["j", "k"], "Next and previous memory or session; the arrows too, in the list"],
  [["Enter"], "Go into it"],
  [["Esc"], "Close the memory, the session or the dialog"],
  [["[", "]"], "Previous and next page"],
  [["n"], "Add a memory"],
  [["e"], "Edit"],
  [["p"], "Pin or unpin"],
  [["f"], "Forget"],
  [["u"], "Undo forgetting"],
  [["r"], "Restore"],
  [["g"], "Graph"],
  [["Ctrl", "Enter"], "Save a form"],
] as const;

const STEPS: Record<string, number> = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 };

/** Whether a key is meant for the page, and not for a field, a dialog or the browser. */
export function isCommand({ target, ctrlKey, metaKey, altKey, defaultPrevented }: KeyboardEvent): boolean {
  const isInField = target instanceof Element && target.closest("input, textarea, select") !== null;
  const isTaken = isInField || document.querySelector("dialog[open]") !== null;
  return !(isTaken || ctrlKey || metaKey || altKey || defaultPrevented);
}

/** Calls `step` for `j` and `k` while `list` is on the page, and for the arrows from one of its rows. */
export function onStep(list: HTMLElement, step: (by: number) => void): void {
  document.addEventListener("keydown", (event) => {
    if (!list.isConnected || !isCommand(event) || !Object.hasOwn(STEPS, event.key)) return;
    if (event.key.startsWith("Arrow") && !document.activeElement?.matches(".row")) return;
    event.preventDefault();
    step(STEPS[event.key]);
  });
}

/** Presses the control that names the key in `aria-keyshortcuts`, unless it is hidden or about to be replaced. */
export function pressShortcut(event: KeyboardEvent): void {
  if (!isCommand(event) || event.repeat) return;
  const control = document.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(event.key)}"]:not([hidden] *)`);
  if (!control || (control.closest("[aria-busy]") && event.key !== "Escape")) return;
  event.preventDefault();
  if (control instanceof HTMLInputElement) control.select();
  else control.click();
}

export function showShortcuts(): void {
  const rows = SHORTCUTS.map(([keys, effect]) => [
    h(
      "dt",
      {},
      keys.map((key) => h("kbd", {}, key)),
    ),
    h("dd", {}, effect),
  ]);
  openDialog("Keyboard shortcuts", (close) => [
    h("dl", { class: "shortcuts" }, rows),
    h("footer", {}, button("Close", close)),
  ]);
}
