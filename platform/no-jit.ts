import { IS_COMPILED } from "./asset-files.ts";

/** Read by the JavaScript engine as it starts, and never after. */
const NO_JIT = { BUN_JSC_useJIT: "0" };

/**
 * Starts this process over, under the same id and descriptors, without the engine's compilers. One that only relays
 * messages gains nothing from them, and is a quarter smaller. Where that cannot be done it goes on as it is.
 */
export function restartWithoutJit(): void {
  if (!IS_COMPILED || process.platform !== "linux" || process.env.BUN_JSC_useJIT !== undefined) return;
  try {
    process.execve?.(process.execPath, [process.execPath, ...process.argv.slice(2)], { ...process.env, ...NO_JIT });
  } catch {
    // The file was replaced a moment ago, or an emulator runs it.
  }
}
