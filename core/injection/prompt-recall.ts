/** The recall that the prompt hook makes. The budget is in tokens of the memories' own text. */
export const PROMPT_RECALL = { k: 15, budget: 600, fast: true, automatic: true } as const;
