import { ASSET_FILES, IS_COMPILED, NATIVE_RUNTIME } from "./asset-files.ts";
import { readAsset } from "./assets.ts";
import { loadAddon } from "./onnx-addon.ts";

/** False for an executable whose target has no native build of ONNX Runtime. */
export const HAS_NATIVE_RUNTIME: boolean = !IS_COMPILED || NATIVE_RUNTIME !== undefined;

/** Makes native ONNX Runtime this thread's runtime. Call it before importing transformers.js. */
export async function installNativeRuntime(folder: string): Promise<void> {
  if (!HAS_NATIVE_RUNTIME) throw new Error(`ONNX Runtime has no build for ${process.platform}-${process.arch}`);
  await disableTelemetry();
  // The build points onnxruntime-node at this global.
  if (NATIVE_RUNTIME) Object.assign(globalThis, { onnxruntimeBinding: loadAddon(NATIVE_RUNTIME, folder) });
  offerToTransformers(await import("onnxruntime-node"));
}

/** Makes the WASM build this thread's runtime. It needs no file on disk. */
export async function installWasmRuntime(): Promise<void> {
  // From source, transformers.js loads the native library even when it will not use it.
  if (!IS_COMPILED) await disableTelemetry();
  const runtime = await import("onnxruntime-web");
  runtime.env.wasm.numThreads = 1;
  runtime.env.wasm.wasmBinary = readAsset("onnxruntime.wasm");
  runtime.env.wasm.wasmPaths = { mjs: ASSET_FILES["onnxruntime.mjs"] };
  offerToTransformers(runtime);
}

/** transformers.js reads these globals as it is imported. */
function offerToTransformers(runtime: unknown): void {
  Object.assign(globalThis, { [Symbol.for("onnxruntime")]: runtime });
  // A Deno worker has a location with no origin, which it would take for a web page's.
  if ("Deno" in globalThis) Object.defineProperty(globalThis, "location", { value: undefined });
}

/** The library reads its opt-out with C's `getenv`, which a write to Bun's `process.env` does not reach. */
async function disableTelemetry(): Promise<void> {
  const name = "ORT_DISABLE_TELEMETRY";
  process.env[name] = "1";
  if (typeof Bun === "undefined" || process.platform === "win32") return;
  const { dlopen } = await import("bun:ffi");
  const libc = dlopen(process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6", {
    setenv: { args: ["ptr", "ptr", "i32"], returns: "i32" },
  });
  // Without overwriting, only the first thread changes the environment, before any other can be reading it.
  libc.symbols.setenv(Buffer.from(`${name}\0`), Buffer.from("1\0"), 0);
}
