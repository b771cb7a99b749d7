/** The marks around what `memory setup` adds to a client's instructions. That is our text, so an import leaves it out. */
export const SETUP_START = "<!-- memory:start -->";
export const SETUP_END = "<!-- memory:end -->";
