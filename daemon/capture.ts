import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Engine } from "../core/engine.ts";
import { MemoryError } from "../core/errors.ts";
import { isInTurn } from "../core/injection/hook-events.ts";
import { Queue } from "../core/queue.ts";
import { DELIVERY_ENDING, type Delivery, inboxOf, readDelivery } from "../home/inbox.ts";
import type { Notices } from "../home/notices.ts";
import type { Settings } from "../home/settings.ts";
import { captureDeliveries } from "./capture-deliveries.ts";

/** Faults that say nothing against a delivery, so it is kept for another try. */
const PASSING = new Set(["unavailable", "storage", "mismatch"]);

interface Wiring {
  readonly engine: Engine;
  readonly settings: Settings;
  readonly notices: Notices;
}

/** A turn that has left no trace for this long is taken to have been cut short. */
const ABANDONED_MS = 3_600_000;

/**
 * Works off the inbox that hooks write to, session by session. A session's first step, which is all of an ordinary turn,
 * runs in order of arrival. Any further steps go to the backlog, so that one huge transcript holds up no other session.
 *
 * A delivery's file goes only when it is done, and doing it twice adds nothing. Those of tool calls stay until their turn
 * has ended, since a later call may be the fix for an earlier one.
 */
export class Capture {
  readonly #service: Wiring;
  readonly #inbox: string;
  readonly #arrivals = new Queue();
  readonly #backlog = new Queue();
  /** The deliveries in the backlog. */
  readonly #begun = new Set<string>();
  /** Those of tool calls that have been read, and wait for their turn's end. */
  readonly #held = new Map<string, Delivery>();
  #drains = 0;
  #stopped = false;

  constructor(service: Wiring) {
    this.#service = service;
    this.#inbox = inboxOf(service.settings.home);
  }

  get busy(): boolean {
    return this.#drains + this.#begun.size > 0;
  }

  /** Takes up what is in the inbox, and resolves after the first steps. With `all`, it holds nothing back. It never rejects. */
  drain({ all = false } = {}): Promise<void> {
    this.#drains++;
    return this.#arrivals.run(async () => {
      const listed = await readdir(this.#inbox).catch(() => []);
      const names = listed.filter((name) => name.endsWith(DELIVERY_ENDING) && !this.#begun.has(name)).sort();
      const read = names.map((name) => ({
        name,
        delivery: this.#held.get(name) ?? readDelivery(join(this.#inbox, name)),
      }));
      for (const group of Map.groupBy(
        read,
        ({ delivery }) => `${delivery?.caller?.user} ${delivery?.session?.id}`,
      ).values()) {
        if (!this.#stopped) await this.#begin(group, all);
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
    await this.drain({ all: true });
    await this.#backlog.drained();
  }

  /** Lets first steps end. The backlog stops after its present step, and the next daemon goes on with it. */
  async stop(): Promise<void> {
    await this.#arrivals.drained();
    this.#stopped = true;
    await this.#backlog.drained();
  }

  async #begin(group: readonly { name: string; delivery?: Delivery }[], all: boolean): Promise<void> {
    const isOver = all || Date.now() - Number.parseInt(group[group.length - 1].name, 10) > ABANDONED_MS;
    const ended = isOver
      ? group.length
      : group.findLastIndex(({ delivery }) => !delivery || !isInTurn(delivery.event)) + 1;
    if (ended === 0 && group.every(({ name }) => this.#held.has(name))) return;
    for (const { name, delivery } of group.slice(ended)) if (delivery) this.#held.set(name, delivery);
    const names = group.slice(0, ended).map(({ name }) => name);
    for (const name of names) this.#held.delete(name);
    const deliveries = group.flatMap(({ delivery }) => delivery ?? []);
    const steps = captureDeliveries(this.#service.engine, this.#service.settings.home, deliveries);
    if (!(await this.#step(names, steps))) return;
    for (const name of names) this.#begun.add(name);
    void this.#backlog.run(async () => {
      while (!this.#stopped && (await this.#step(names, steps)));
      for (const name of names) this.#begun.delete(name);
    });
  }

  /** True while there is more to do. */
  async #step(names: readonly string[], steps: AsyncGenerator<void>): Promise<boolean> {
    const { notices } = this.#service;
    try {
      if (!(await steps.next()).done) return true;
    } catch (error) {
      notices.fault("capture a session", error);
      if (error instanceof MemoryError && PASSING.has(error.code)) return false;
    }
    for (const name of names) {
      await rm(join(this.#inbox, name), { force: true }).catch((error: unknown) =>
        notices.fault("clear the inbox", error),
      );
    }
    return false;
  }
}
