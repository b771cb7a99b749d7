import { svg } from "../dom.ts";

const circle = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Strokes on a grid of 16. */
const PATHS = {
  active: "M2.5 4h11M2.5 8h11M2.5 12h7",
  pin: "M5.5 2h5M6.5 2v4L4 9.5h8L9.5 6V2M8 9.5V14",
  faded: "M2 3c1.5 7 5 10 12 10",
  superseded: "M2.5 5.5h10L10 3M13.5 10.5h-10L6 13",
  forget: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9",
  restore: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  approve: "M3 8.5l3.5 3.5L13 4.5",
  agent: `${circle(5, 11, 2.5)}M7 9l6-6M11 5l2 2`,
  graph: `${circle(4, 8, 1.7)}${circle(12, 3.5, 1.7)}${circle(12, 12.5, 1.7)}M5.5 7.2l5-2.9M5.5 8.8l5 2.9`,
  search: `${circle(7, 7, 4.5)}M10.5 10.5L14 14`,
  edit: "M2.5 13.5l.7-3.2L11 2.5 13.5 5l-7.8 7.8z",
  add: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  theme: "M13.5 9.5a5.8 5.8 0 1 1-7-7 4.7 4.7 0 0 0 7 7z",
  keys: "M1.5 4h13v8h-13zM5 9.5h6M4.5 6.7h.1M8 6.7h.1M11.5 6.7h.1",
  session: "M2 3h12v8H7l-3 2.5V11H2z",
  told: "M2.5 6.5v3H5l4 3v-9l-4 3zM11.5 5.5a3.5 3.5 0 0 1 0 5",
  mute: "M2 6.5v3h2.5l4 3v-9l-4 3zM11 6.2l3.5 3.6M14.5 6.2L11 9.8",
  lesson: "M6 11c0-1.7-2-2.3-2-5a4 4 0 0 1 8 0c0 2.7-2 3.3-2 5zM6.5 13.5h3",
  conflict: "M8 14V9L3.5 3M8 9l4.5-6M3.2 6V2.8h3M12.8 6V2.8h-3",
  status: "M1.5 8h3l2-5 3 10 2-5h3",
  purge: `${circle(8, 8, 5.7)}M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4`,
  back: "M10 3L5 8l5 5",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}
