import { ASSET_FILES, IS_COMPILED, NATIVE_RUNTIME } from "./asset-files.ts";
import { readAsset } from "./assets.ts";
import { unpackRuntime } from "./onnx-unpack.ts";

/** False for an executable whose target has no native build of ONNX Runtime. */
export const HAS_NATIVE_RUNTIME: boolean = !IS_COMPILED || NATIVE_RUNTIME !== undefined;

/** Where transformers.js looks, as it is imported, for a runtime to use instead of its own choice. */
const RUNTIME_SLOT = Symbol.for("onnxruntime");

/** Makes native ONNX Runtime this thread's runtime. Call it before importing transformers.js. */
export async function installNativeRuntime(folder: string): Promise<void> {
  await disableTelemetry();
  if (NATIVE_RUNTIME) {
    const addon = { exports: {} };
    process.dlopen(addon, unpackRuntime(NATIVE_RUNTIME, folder));
    // The build points onnxruntime-node at this global.
    Object.assign(globalThis, { onnxruntimeBinding: addon.exports });
  }
  Object.assign(globalThis, { [RUNTIME_SLOT]: await import("onnxruntime-node") });
}

/** Makes the WASM build this thread's runtime. It needs no file on disk. */
export async function installWasmRuntime(): Promise<void> {
  // From source, transformers.js loads the native library even when it will not use it.
  if (!IS_COMPILED) await disableTelemetry();
  const runtime = await import("onnxruntime-web");
  runtime.env.wasm.numThreads = 1;
  runtime.env.wasm.wasmBinary = readAsset("onnxruntime.wasm");
  runtime.env.wasm.wasmPaths = { mjs: ASSET_FILES["onnxruntime.mjs"] };
  Object.assign(globalThis, { [RUNTIME_SLOT]: runtime });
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
