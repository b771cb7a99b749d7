import { homedir } from "node:os";
import { join } from "node:path";
import type { Adapter } from "../adapter.ts";

/** It saves other clients' sessions as Markdown in their project. */
export const specStory: Adapter = {
  id: "specstory",
  title: "SpecStory",
  files: () => ({ signs: [join(homedir(), ".specstory", "cli")], program: "specstory", servers: [] }),
  history: async () => (await import("./history.ts")).history,
};
