import { homedir } from "node:os";
import { join } from "node:path";

export function geminiFolder(): string {
  return join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");
}
