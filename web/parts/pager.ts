import { type Child, h } from "../dom.ts";
import { go, type Route } from "../route.ts";
import { button } from "./button.ts";

const PAGE_SIZE = 50;
/** For places whose entries are tall. */
export const SHORT_PAGE = 20;

/** Counted from 1. */
export function pageOf(route: Route): number {
  const page = Number(route.page);
  return Number.isSafeInteger(page * PAGE_SIZE) && page >= 1 ? Math.floor(page) : 1;
}

/** The page that starts at this offset. */
export function pageAt(offset: number): number {
  return Math.floor(offset / PAGE_SIZE) + 1;
}

export function windowOf(page: number, size = PAGE_SIZE): { offset: number; limit: number } {
  return { offset: (page - 1) * size, limit: size };
}

export function pager(page: number, total: number, size = PAGE_SIZE): Child {
  const last = Math.max(1, Math.ceil(total / size));
  const turn = (to: number, how?: "replace"): void => go({ page: to > 1 ? String(to) : undefined }, how);
  // The last page goes when its last memory does.
  if (page > last) turn(last, "replace");
  return (
    last > 1 &&
    h(
      "nav",
      { class: "pager", "aria-label": "Pages of results" },
      button("Previous", () => turn(page - 1), { shortcut: "[", disabled: page === 1 }),
      h("span", {}, `Page ${page.toLocaleString("en")} of ${last.toLocaleString("en")}`),
      button("Next", () => turn(page + 1), { shortcut: "]", disabled: page >= last }),
    )
  );
}
