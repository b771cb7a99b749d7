import { existsSync } from "node:fs";

/** Direct rendering, NVIDIA's own driver, and WSL. */
const LINUX_DEVICES = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];

/** False where looking for a WebGPU adapter is sure to be wasted. ONNX Runtime has no WebGPU on Linux arm64. */
export function mayHaveGpu(): boolean {
  if (process.platform !== "linux") return true;
  return process.arch === "x64" && LINUX_DEVICES.some((path) => existsSync(path));
}
