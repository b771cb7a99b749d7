type Field =
  | "token"
  | "view"
  | "id"
  | "q"
  | "exact"
  | "project"
  | "shelf"
  | "kind"
  | "category"
  | "origin"
  | "agent"
  | "days"
  | "branch"
  | "client"
  | "session"
  | "part"
  | "order"
  | "page";

/** Where the person is. It lives in the address's fragment, so Back and reload work, and no request carries it. */
export type Route = Partial<Record<Field, string>>;

export function currentRoute(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function hrefOf(route: Route): string {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/** The address of here, with some fields changed. An empty or undefined one is dropped. */
export function hrefWith(changes: Route): string {
  return hrefOf({ ...currentRoute(), ...changes });
}

/** `replace` is for steps too small to go Back through, such as typing. */
export function go(changes: Route, how: "assign" | "replace" = "assign"): void {
  location[how](hrefWith(changes));
}

/** A memory's own address: beside the list that is open, or else in the project that is chosen. */
export function memoryHref(id: number, view?: "graph"): string {
  const here = currentRoute();
  const isListed = here.view === undefined || here.view === "graph";
  return hrefOf({ ...(isListed ? here : { project: here.project }), view, id: String(id) });
}

/** A session's own address, at one of its messages if that is given. */
export function sessionHref(session: string, message?: number): string {
  return hrefOf({ view: "session", project: currentRoute().project, session, id: message?.toString() });
}
