import { messageOf } from "../../core/errors.ts";
import { type Child, fill, h } from "../dom.ts";
import { button } from "./button.ts";
import { prose } from "./notice.ts";

/** A modal dialog, which leaves the page, with all that it showed, when it closes. Esc asks `mayDismiss` first. */
export function openDialog(title: string, content: (close: () => void) => Child, mayDismiss = () => true): void {
  const dialog: HTMLDialogElement = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  fill(
    dialog,
    h("h2", { class: "title" }, title),
    content(() => dialog.close()),
  );
  const dismiss = (event: Event): void => {
    event.preventDefault();
    if (mayDismiss()) dialog.close();
  };
  // A browser lets only the first of two `cancel` events be refused, so the key itself is taken too.
  dialog.addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && dismiss(event));
  dialog.addEventListener("cancel", dismiss);
  document.body.append(dialog);
  dialog.showModal();
}

export interface Form {
  title: string;
  fields: Child;
  /** The label of the button that submits. */
  verb: string;
  /** It cannot be undone: the button is red, and the keyboard starts on Cancel. */
  destroys?: boolean;
  submit(data: FormData): Promise<void>;
}

/** When `submit` fails the dialog says why, and stays open with all that was typed. */
export function openForm({ title, fields, verb, destroys, submit }: Form): void {
  let isEdited = false;
  const content = (close: () => void): Child => {
    const problem = h("p", { class: "problem", role: "alert" });
    const confirm = h("button", { type: "submit", class: destroys ? "primary danger" : "primary" }, verb);
    const form = h(
      "form",
      {},
      fields,
      problem,
      h("footer", {}, button("Cancel", close, { autofocus: destroys }), confirm),
    );
    form.addEventListener("input", () => {
      isEdited = !destroys;
    });
    form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (confirm.ariaBusy) return;
      confirm.ariaBusy = "true";
      await submit(new FormData(form)).then(close, (error: unknown) => fill(problem, prose(messageOf(error))));
      confirm.ariaBusy = null;
    });
    return form;
  };
  openDialog(title, content, () => !isEdited || window.confirm("Discard what you changed?"));
}
