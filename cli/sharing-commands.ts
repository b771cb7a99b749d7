import type { Entry } from "./command-entry.ts";

export const SHARING_COMMANDS: Record<string, Entry> = {};
