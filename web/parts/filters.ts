import { call } from "../api.ts";
import { fill } from "../dom.ts";
import { currentRoute, go, type Route } from "../route.ts";
import { type Choice, optionsOf, select } from "./fields.ts";

/** A menu that stands for one field of the route. */
export class Filter {
  readonly element: HTMLSelectElement;
  readonly #field: keyof Route;
  readonly #any: Choice;
  #offered = "";

  /** `any` is the label for having chosen nothing. */
  constructor(field: keyof Route, label: string, any: string, choices: readonly Choice[] = []) {
    this.#field = field;
    this.#any = ["", any];
    this.element = select({ "aria-label": label }, [this.#any, ...choices]);
    this.element.addEventListener("change", () => go({ [field]: this.element.value, page: undefined, id: undefined }));
  }

  /** Replaces the choices. What is chosen stays among them, so that it can be seen and undone. */
  offer(names: readonly string[]): void {
    const route = currentRoute();
    const all = [...new Set([...names, route[this.#field] ?? ""])].filter(Boolean);
    // Drawing it again would close a menu that is open.
    if (all.join("\n") !== this.#offered) {
      fill(this.element, optionsOf([this.#any, ...all.map((name): Choice => [name, name])]));
    }
    this.#offered = all.join("\n");
    this.update(route);
  }

  update(route: Route, _stale?: boolean): void {
    this.element.value = route[this.#field] ?? "";
    this.element.classList.toggle("set", this.element.value !== "");
  }
}

export class ProjectFilter extends Filter {
  constructor() {
    super("project", "Project", "All projects");
  }

  override update(route: Route, stale?: boolean): void {
    super.update(route);
    if (!stale) return;
    call("project.list", {}).then(
      ({ projects }) => this.offer(projects.map(({ name }) => name)),
      // The list beside it reports a failure.
      () => {},
    );
  }
}
