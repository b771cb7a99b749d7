import { setDefaultTimeout } from "bun:test";

// Tests start real databases and models, often on a busy machine. No test measures time.
setDefaultTimeout(180_000);
