/** Limits that every way in refuses by name. */
export const LIMITS = {
  contentBytes: 1_000_000,
  queryBytes: 32_000,
  results: 200,
  /** Of a user, agent, team, project, thread, speaker or ref. */
  nameLength: 500,
  paths: 200,
} as const;

/** How many results a recall gives unless it is told. */
export const DEFAULT_RESULTS = 5;

/** How many tokens of text the recall tool gives a model unless it is told. */
export const TOOL_BUDGET = 2000;
