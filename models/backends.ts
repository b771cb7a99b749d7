import { MemoryError, messageOf } from "../core/errors.ts";
import { HAS_NATIVE_RUNTIME } from "../platform/onnx-runtime.ts";
import { InferenceThread } from "./inference-thread.ts";
import { unusableFolder } from "./model-folder.ts";
import type { Backend, WorkerSetup } from "./protocol.ts";

const NEXT: Record<Backend, Backend | undefined> = { webgpu: "native", native: "wasm", wasm: undefined };

/** Starts threads on the best back end that works. */
export class Backends {
  readonly #setup: Pick<WorkerSetup, "runtimeFolder" | "modelDir">;
  readonly #onNotice: (message: string) => void;
  #current: Backend;

  constructor(
    setup: Pick<WorkerSetup, "runtimeFolder" | "modelDir">,
    wanted: Backend | "auto",
    onNotice: (message: string) => void,
  ) {
    this.#setup = setup;
    this.#onNotice = onNotice;
    this.#current = wanted === "auto" ? (HAS_NATIVE_RUNTIME ? "native" : "wasm") : wanted;
  }

  /** Starts the main inference thread, stepping down from each back end that fails to load. */
  async start(): Promise<InferenceThread> {
    for (;;) {
      try {
        return await InferenceThread.start({ ...this.#setup, backend: this.#current, background: false });
      } catch (error) {
        this.stepDown(error);
      }
    }
  }

  startHelper(): Promise<InferenceThread> {
    return InferenceThread.start({ ...this.#setup, backend: this.#current, background: true });
  }

  /** Gives up the current back end for the next. Throws when there is none, or when the fault is in the model's files. */
  stepDown(error: unknown): void {
    if (error instanceof MemoryError && error.code !== "internal") throw error;
    const next = NEXT[this.#current];
    const cause = messageOf(error).trim().replace(/\.$/, "");
    if (!next) {
      if (this.#setup.modelDir) throw unusableFolder(this.#setup.modelDir, cause);
      throw new MemoryError("unavailable", `Cannot run the model: ${cause}. Run "memory stop" and try again.`);
    }
    this.#onNotice(`Inference uses the ${next} back end, because ${this.#current} failed: ${cause}.`);
    this.#current = next;
  }
}
