import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { bufferSource, fileSource, type Source } from "./source.ts";

const HELD_BYTES = 32_000_000;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Owner-only temporary files for what has to be read twice or out of order. They go on disposal, exit or a signal. */
export class Scratch implements Disposable {
  #folder: string | undefined;
  #files = 0;

  /** Makes a stream readable again. A small one never touches the disk. */
  async keep(name: string, stream: AsyncIterable<Uint8Array>): Promise<Source> {
    const reader = stream[Symbol.asyncIterator]();
    const held: Uint8Array[] = [];
    for (let size = 0; size <= HELD_BYTES; ) {
      const { done, value } = await reader.next();
      if (done) return bufferSource(name, Buffer.concat(held));
      held.push(value);
      size += value.length;
    }
    async function* all(): AsyncGenerator<Uint8Array> {
      yield* held.splice(0);
      yield* { [Symbol.asyncIterator]: () => reader };
    }
    return { ...(await fileSource(await this.#write(all()), name)), modified: undefined };
  }

  /** The path of a file that holds a source's bytes. */
  async pathOf(source: Source): Promise<string> {
    return source.path ?? this.#write(source.bytes());
  }

  readonly #remove = (): void => {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
    process.off("exit", this.#remove);
    for (const signal of SIGNALS) process.off(signal, this.#removeAndDie);
  };

  readonly #removeAndDie = (signal: NodeJS.Signals): void => {
    this.#remove();
    process.kill(process.pid, signal);
  };

  async #write(bytes: AsyncIterable<Uint8Array>): Promise<string> {
    if (!this.#folder) {
      this.#folder = mkdtempSync(join(tmpdir(), "memory-import-"));
      process.on("exit", this.#remove);
      for (const signal of SIGNALS) process.on(signal, this.#removeAndDie);
    }
    const path = join(this.#folder, String(this.#files++));
    await pipeline(bytes, createWriteStream(path, { mode: 0o600 }));
    return path;
  }

  [Symbol.dispose](): void {
    this.#remove();
  }
}
