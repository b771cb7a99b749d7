import { type Child, fill } from "../dom.ts";
import { button } from "./button.ts";
import { errorState } from "./notice.ts";

/** A part of the page that shows what was last asked for, in whatever order the answers come. */
export class Panel {
  readonly element: HTMLElement;
  #latest = 0;

  constructor(element: HTMLElement) {
    this.element = element;
    element.tabIndex = -1;
  }

  async show(load: () => Promise<Child>): Promise<void> {
    const turn = ++this.#latest;
    this.element.ariaBusy = "true";
    const content = await load().catch((error: unknown) =>
      errorState(
        "This could not be loaded",
        error,
        button("Try again", () => this.show(load)),
      ),
    );
    if (turn !== this.#latest) return;
    this.element.ariaBusy = null;
    this.#replace(content);
  }

  /** For when what it shows is not to be seen again, not even until the next answer comes. */
  clear(): void {
    this.#latest++;
    this.element.ariaBusy = null;
    fill(this.element);
  }

  /** The keyboard keeps its place: on the new element with the same `data-focus`, or else on the panel. */
  #replace(content: Child): void {
    const focused = this.element.querySelector<HTMLElement>(":focus");
    fill(this.element, content);
    if (!focused) return;
    const twin = this.element.querySelector<HTMLElement>(`[data-focus="${CSS.escape(focused.dataset.focus ?? "")}"]`);
    (twin ?? this.element).focus({ preventScroll: true });
  }
}
