import type { Worker } from "node:worker_threads";
import { MemoryError } from "../core/errors.ts";
import { startWorker } from "../platform/worker.ts";
import type { Backend, Call, Inference, Method, Reply, WorkerSetup } from "./protocol.ts";

/** A worker with the embedder loaded. It takes one call at a time, and keeps the process alive only during one. */
export class InferenceThread {
  readonly backend: Backend;
  width = 0;
  readonly #worker: Worker;
  #pending: PromiseWithResolvers<unknown> | undefined;
  #failure: unknown;

  private constructor(setup: WorkerSetup) {
    this.backend = setup.backend;
    this.#worker = startWorker("models/worker.ts", setup);
    this.#worker.on("message", (reply: Reply) => {
      if ("error" in reply) this.#pending?.reject(new MemoryError(reply.error.code, reply.error.message));
      else this.#pending?.resolve(reply.result);
    });
    this.#worker.on("error", (error) => this.#fail(error));
    this.#worker.on("exit", () => this.#fail(new Error("the inference thread stopped")));
  }

  static async start(setup: WorkerSetup): Promise<InferenceThread> {
    const thread = new InferenceThread(setup);
    try {
      thread.width = await thread.call("load");
      return thread;
    } catch (error) {
      await thread.close();
      throw error;
    }
  }

  async call<M extends Method>(
    method: M,
    ...args: Parameters<Inference[M]>
  ): Promise<Awaited<ReturnType<Inference[M]>>> {
    if (this.#failure) throw this.#failure;
    this.#pending = Promise.withResolvers();
    this.#worker.ref();
    this.#worker.postMessage({ method, args } satisfies Call<M>);
    try {
      return (await this.#pending.promise) as Awaited<ReturnType<Inference[M]>>;
    } finally {
      this.#worker.unref();
    }
  }

  /** Waits for the call in progress, since stopping a thread inside native code can crash the process. */
  async close(): Promise<void> {
    await this.#pending?.promise.catch(() => {});
    this.#worker.ref();
    await this.#worker.terminate();
  }

  #fail(error: unknown): void {
    this.#failure ??= error;
    this.#pending?.reject(error);
  }
}
