import { type Attributes, type Child, h } from "../dom.ts";
import { capitalised } from "../format.ts";

export type Choice = readonly [value: string, label: string];

export function choicesOf(values: readonly string[]): Choice[] {
  return values.map((value) => [value, capitalised(value)]);
}

export function optionsOf(choices: readonly Choice[], chosen?: string): HTMLOptionElement[] {
  return choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
}

export function select(attributes: Attributes, choices: readonly Choice[], chosen?: string): HTMLSelectElement {
  return h("select", attributes, optionsOf(choices, chosen));
}

export function field(label: Child, control: HTMLElement, hint?: string): HTMLElement {
  return h("label", { class: "field" }, h("span", {}, label), control, hint && h("small", {}, hint));
}

export function checkbox(label: string, attributes: Attributes): HTMLElement {
  return h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), label);
}

/** `given`, if it is one of `values`. Addresses and forms hold only strings. */
export function oneOf<Value extends string>(values: readonly Value[], given: unknown): Value | undefined {
  return values.find((value) => value === given);
}
