import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { authenticate } from "../core/access/actor.ts";
import { keepMessages } from "../core/capture/store-captured.ts";
import type { Engine } from "../core/engine.ts";
import { MemoryError } from "../core/errors.ts";
import { DAY } from "../core/forgetting/strength.ts";
import type { Caller } from "../core/model/caller.ts";
import { Queue } from "../core/queue.ts";
import { DELIVERY_ENDING, type Delivery, inboxOf } from "../home/inbox.ts";
import type { Notices } from "../home/notices.ts";
import type { Settings } from "../home/settings.ts";
import { readSettings } from "../home/settings.ts";
import { readJson } from "../platform/disk.ts";
import { captureAutoMemory } from "./capture-auto-memory.ts";
import { captureTranscript, catchUpBeside, noteOptOut } from "./capture-transcript.ts";

/** Faults that say nothing against a delivery, so it is kept for another try. */
const PASSING = new Set(["unavailable", "storage", "mismatch"]);

interface Wiring {
  readonly engine: Engine;
  readonly settings: Settings;
  readonly notices: Notices;
}

/**
 * Works off the inbox that hooks write to. Each delivery's first step, which is all of an ordinary turn, runs in order
 * of arrival. Any further steps go to the backlog, so that one huge transcript holds up no other session.
 * A delivery's file goes only when it is done, and doing it twice adds nothing.
 */
export class Capture {
  readonly #service: Wiring;
  readonly #inbox: string;
  readonly #arrivals = new Queue();
  readonly #backlog = new Queue();
  /** The deliveries in the backlog. */
  readonly #begun = new Set<string>();
  #drains = 0;
  #stopped = false;

  constructor(service: Wiring) {
    this.#service = service;
    this.#inbox = inboxOf(service.settings.home);
  }

  get busy(): boolean {
    return this.#drains + this.#begun.size > 0;
  }

  /** Takes up all that is in the inbox, and resolves after the first steps. It never rejects. */
  drain(): Promise<void> {
    this.#drains++;
    return this.#arrivals.run(async () => {
      const names = await readdir(this.#inbox).catch(() => []);
      for (const name of names.filter((each) => each.endsWith(DELIVERY_ENDING)).sort()) {
        if (!this.#stopped && !this.#begun.has(name)) await this.#begin(name);
      }
      this.#drains--;
    });
  }

  /** Resolves when the drains that are under way have ended. */
  drained(): Promise<void> {
    return this.#arrivals.drained();
  }

  /** Resolves when all that is in the inbox now has been stored, long transcripts too. */
  async finish(): Promise<void> {
    await this.drain();
    await this.#backlog.drained();
  }

  /** Lets first steps end. The backlog stops after its present step, and the next daemon goes on with it. */
  async stop(): Promise<void> {
    await this.#arrivals.drained();
    this.#stopped = true;
    await this.#backlog.drained();
  }

  async #begin(name: string): Promise<void> {
    const steps = this.#stepsOf(join(this.#inbox, name));
    if (!(await this.#step(name, steps))) return;
    this.#begun.add(name);
    void this.#backlog.run(async () => {
      while (!this.#stopped && (await this.#step(name, steps)));
      this.#begun.delete(name);
    });
  }

  /** True while there is more to do. */
  async #step(name: string, steps: AsyncGenerator<void>): Promise<boolean> {
    try {
      if (!(await steps.next()).done) return true;
    } catch (error) {
      this.#service.notices.fault("capture a session", error);
      if (error instanceof MemoryError && PASSING.has(error.code)) return false;
    }
    await rm(join(this.#inbox, name), { force: true }).catch((error: unknown) =>
      this.#service.notices.fault("clear the inbox", error),
    );
    return false;
  }

  async *#stepsOf(path: string): AsyncGenerator<void> {
    const delivery = readJson<Delivery>(path);
    if (!delivery) return;
    const { engine, settings } = this.#service;
    const { session, message, transcript } = delivery;
    const caller: Caller = { ...delivery.caller, channel: "hook" };
    const context = engine.contextOf(await authenticate(caller, engine.ports.directory), caller);
    await noteOptOut(context, delivery);
    if (message) await keepMessages(context, session, [message]);
    if (!transcript || delivery.closed) return;

    const { episode_retention_days: days } = await readSettings({}, { MEMORY_HOME: settings.home });
    const oldest = days ? context.now - days * DAY : -Infinity;
    yield* captureAutoMemory(context, transcript);
    yield* captureTranscript(context, transcript, session, oldest);
    if (delivery.catchUp) yield* catchUpBeside(context, transcript, oldest);
  }
}
