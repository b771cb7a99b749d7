import type { Adapter } from "../adapter.ts";

/** No agent client, but the oldest history that a project has. */
export const git: Adapter = {
  id: "git",
  title: "git",
  files: () => ({ signs: [], servers: [] }),
  history: async () => (await import("./history.ts")).history,
};
