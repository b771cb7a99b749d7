import { messageOf } from "../../core/errors.ts";
import { type Attributes, h } from "../dom.ts";
import { type IconName, icon } from "./icon.ts";
import { toast } from "./toast.ts";

export interface ButtonOptions extends Attributes {
  icon?: IconName;
  /** The key that presses it from anywhere. */
  shortcut?: string;
  /** Shows only the icon. */
  bare?: boolean;
}

/** A button that ignores presses while `press` is under way, and reports its failure. */
export function button(label: string, press: () => unknown, options: ButtonOptions = {}): HTMLButtonElement {
  const { icon: symbol, shortcut, bare, ...attributes } = options;
  const element = h(
    "button",
    {
      type: "button",
      title: shortcut ? `${label} (${shortcut})` : bare && label,
      "aria-label": bare && label,
      "aria-keyshortcuts": shortcut,
      "data-focus": shortcut ?? label,
      ...attributes,
      async onclick(): Promise<void> {
        if (element.ariaBusy) return;
        element.ariaBusy = "true";
        try {
          await press();
        } catch (error) {
          toast(messageOf(error), { failed: true });
        } finally {
          element.ariaBusy = null;
        }
      },
    },
    symbol && icon(symbol),
    !bare && label,
  );
  return element;
}
