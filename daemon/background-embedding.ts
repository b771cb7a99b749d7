import type { Engine } from "../core/engine.ts";
import type { Memory } from "../core/model/memory.ts";
import { giveWay } from "../core/queue.ts";
import type { Space } from "../core/space/space.ts";
import { embedWaiting, waitingIn } from "../core/write/embed.ts";
import type { Notices } from "../home/notices.ts";

/** One commit. A kill loses no more than this, and a stop waits for no more. */
const STEP = { memories: 48, characters: 30_000 };
/** The order is worked out again after so many, since more urgent ones may have come. */
const PLANNED = 2000;
/** An import that is still sending its records gets the machine first. */
const LULL_MS = 300;
const LONGEST_WAIT_MS = 10_000;

/** Embeds what waits for it in the loaded spaces. The store itself says what is left, so any daemon goes on with it. */
export class BackgroundEmbedding {
  readonly #engine: Engine;
  readonly #notices: Notices;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #running: Promise<void> | undefined;
  #dueSince: number | undefined;
  #stopped = true;

  constructor(engine: Engine, notices: Notices) {
    this.#engine = engine;
    this.#notices = notices;
  }

  get busy(): boolean {
    return this.#running !== undefined;
  }

  start(): void {
    this.#stopped = false;
    this.wake();
  }

  /** To be called when a space was loaded or written to. */
  wake(): void {
    if (this.#stopped || this.#running || !this.#engine.loadedSpaces().some((space) => space.unembedded > 0)) return;
    this.#dueSince ??= Date.now();
    if (Date.now() - this.#dueSince > LONGEST_WAIT_MS) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.finish(), LULL_MS);
  }

  /** Begins at once, and resolves when nothing waits. */
  finish(): Promise<void> {
    clearTimeout(this.#timer);
    this.#dueSince = undefined;
    this.#running ??= this.#work()
      .catch((error: unknown) => this.#notices.fault("embed in the background", error))
      .finally(() => {
        this.#running = undefined;
      });
    return this.#running;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    await this.#running;
  }

  async #work(): Promise<void> {
    const waiting = (): Space[] => this.#engine.loadedSpaces().filter((space) => space.unembedded > 0);
    while (!this.#stopped && waiting().length > 0) {
      for (const space of waiting()) {
        const planned = waitingIn(await space.read()).slice(0, PLANNED);
        while (!this.#stopped && planned.length > 0) {
          await embedWaiting(this.#engine.ports, space, planned.splice(0, stepIn(planned)));
          await giveWay();
        }
      }
    }
  }
}

function stepIn(memories: readonly Memory[]): number {
  let [count, characters] = [0, 0];
  while (count < Math.min(memories.length, STEP.memories) && characters < STEP.characters) {
    characters += memories[count++].content.length;
  }
  return count;
}
