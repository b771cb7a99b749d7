/** A string always becomes a text node. Nothing in the page parses HTML. */
export type Child = Node | string | false | null | undefined | readonly Child[];

/** A function is a listener, as in `onclick`. `true` is an attribute with no value, and `false` is none. */
export type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return furnish(document.createElement(tag), attributes, children);
}

export function svg(tag: keyof SVGElementTagNameMap, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(parent: Element, ...children: Child[]): void {
  // A long text may have more parts than a call can take arguments.
  const nodes = nodesOf(children);
  parent.replaceChildren();
  for (const node of nodes) parent.append(node);
}

/** A name that starts with `--` is a CSS variable, since the page's policy allows no `style` attribute. */
function furnish<Made extends HTMLElement | SVGElement>(element: Made, attributes: Attributes, children: Child): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, children);
  return element;
}

function nodesOf(child: Child): (Node | string)[] {
  if (!child) return [];
  return typeof child === "string" || child instanceof Node ? [child] : child.flatMap(nodesOf);
}
