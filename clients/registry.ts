import { MemoryError } from "../core/errors.ts";
import type { Adapter } from "./adapter.ts";
import * as adapters from "./adapters.ts";

export const ADAPTERS: readonly Adapter[] = Object.values(adapters);

/** Whose hook it is when `--client` is not given. */
export const DEFAULT_ADAPTER: Adapter = adapters.claudeCode;

export function adapterNamed(name: string): Adapter {
  const plain = (word: string): string => word.toLowerCase().replace(/[\s_-]|cli$/g, "");
  const adapter = ADAPTERS.find(({ id, nicknames = [] }) =>
    [id, ...nicknames].some((each) => plain(each) === plain(name)),
  );
  if (adapter) return adapter;
  const known = ADAPTERS.map(({ id }) => id).join(", ");
  throw new MemoryError("invalid", `Cannot find the client ${JSON.stringify(name)}. Name one of: ${known}.`);
}
