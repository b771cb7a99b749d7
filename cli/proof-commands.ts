import type { Entry } from "./command-entry.ts";

export const PROOF_COMMANDS: Record<string, Entry> = {};
