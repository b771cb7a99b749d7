import { MemoryError, messageOf } from "../core/errors.ts";
import { mayHaveGpu } from "../platform/gpu.ts";
import { HAS_NATIVE_RUNTIME } from "../platform/onnx-runtime.ts";
import { holdGpuTrial, readVerdict, writeVerdict } from "./gpu-trial.ts";
import { InferenceThread } from "./inference-thread.ts";
import { unusableFolder } from "./model-folder.ts";
import type { Backend, ModelLocations } from "./protocol.ts";

const NEXT: Record<Backend, Backend | undefined> = { webgpu: "native", native: "wasm", wasm: undefined };

/** Starts threads on the best back end that works. */
export class Backends {
  readonly #locations: ModelLocations;
  readonly #isAutomatic: boolean;
  readonly #onNotice: (message: string) => void;
  #current: Backend;
  /** Told once a back end works. If none does, the error says more. */
  readonly #failures: string[] = [];
  #trial: Promise<void> | undefined;

  constructor(locations: ModelLocations, wanted: Backend | "auto", onNotice: (message: string) => void) {
    this.#locations = locations;
    this.#isAutomatic = wanted === "auto";
    this.#onNotice = onNotice;
    if (wanted !== "auto") this.#current = wanted;
    else this.#current = HAS_NATIVE_RUNTIME ? (readVerdict(locations) ?? "native") : "wasm";
  }

  /** Starts the main inference thread, stepping down from each back end that fails to load. */
  async start(): Promise<InferenceThread> {
    const setup = { ...this.#locations, backend: this.#current, background: false };
    const thread = await InferenceThread.start(setup).catch((error) => this.stepDown(error));
    if (!thread) return this.start();

    const failures = this.#failures.splice(0);
    if (failures.length > 0) this.#onNotice(`Inference fell back to ${thread.backend}. ${failures.join(" ")}`);
    if (this.#isAutomatic && thread.backend === "native" && mayHaveGpu() && !readVerdict(this.#locations)) {
      this.#trial = holdGpuTrial(this.#locations);
    }
    return thread;
  }

  startHelper(): Promise<InferenceThread> {
    return InferenceThread.start({ ...this.#locations, backend: this.#current, background: true });
  }

  /** Gives up the current back end for the next. Throws when there is none, or when the fault is in the model's files. */
  stepDown(error: unknown): undefined {
    if (error instanceof MemoryError && error.code !== "internal") throw error;
    const next = NEXT[this.#current];
    const cause = causeOf(error);
    if (!next) {
      if (this.#locations.modelDir) throw unusableFolder(this.#locations.modelDir, cause);
      throw new MemoryError("unavailable", `Cannot run the model: ${cause}. Run "memory stop" and try again.`);
    }
    if (this.#isAutomatic && this.#current === "webgpu") writeVerdict(this.#locations, next);
    this.#failures.push(`The ${this.#current} back end failed: ${cause}.`);
    this.#current = next;
  }

  async close(): Promise<void> {
    await this.#trial;
  }
}

/** ONNX Runtime opens a failed assertion with its place in the C++ source. */
function causeOf(error: unknown): string {
  return messageOf(error)
    .replace(/^.* was false\. /s, "")
    .trim()
    .replace(/\.$/, "");
}
