import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InferenceThread } from "./inference-thread.ts";
import type { Backend, ModelLocations } from "./protocol.ts";

const QUERY = "when does the release go out";
const PASSAGE = "We moved the release to Friday, because the database migration failed twice on the staging cluster.";
/** Below this cosine, the GPU's vectors could not be compared with the CPU's. */
const LEAST_AGREEMENT = 0.98;

/** What the trial chose in this home, if it was held. */
export function readVerdict({ runtimeFolder }: ModelLocations): Backend | undefined {
  const path = join(runtimeFolder, "backend");
  if (!existsSync(path)) return undefined;
  return readFileSync(path, "utf8") === "webgpu" ? "webgpu" : "native";
}

export function writeVerdict({ runtimeFolder }: ModelLocations, backend: Backend): void {
  try {
    mkdirSync(runtimeFolder, { recursive: true, mode: 0o700 });
    writeFileSync(join(runtimeFolder, "backend"), backend);
  } catch {
    // The trial is held again at the next start.
  }
}

/** Times WebGPU against the CPU, on threads of their own, and records the winner for later starts. */
export async function holdGpuTrial(locations: ModelLocations): Promise<void> {
  // Written first, so that a driver that crashes the process is not tried again.
  writeVerdict(locations, "native");
  try {
    const gpu = await timeWorkload(locations, "webgpu");
    const cpu = await timeWorkload(locations, "native");
    const agreement = gpu.vector.reduce((sum, value, at) => sum + value * cpu.vector[at], 0);
    if (gpu.ms <= cpu.ms && agreement >= LEAST_AGREEMENT) writeVerdict(locations, "webgpu");
  } catch {
    // There is no adapter, and the verdict stands.
  }
}

/** About the work of a few recalls. The first round pays for compiling shaders, and is not counted. */
async function timeWorkload(
  locations: ModelLocations,
  backend: Backend,
): Promise<{ ms: number; vector: Float32Array }> {
  const thread = await InferenceThread.start({ ...locations, backend, background: true });
  const round = async (): Promise<Float32Array> => {
    for (let query = 0; query < 5; query++) await thread.call("embed", [QUERY]);
    return (await thread.call("embed", new Array(5).fill(PASSAGE)))[0];
  };
  try {
    await round();
    const start = performance.now();
    const vector = await round();
    return { ms: performance.now() - start, vector };
  } finally {
    await thread.close();
  }
}
