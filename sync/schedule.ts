import { setTimeout as wait } from "node:timers/promises";
import { ownerOf } from "../core/access/actor.ts";
import { Device, type Wiring } from "./device.ts";
import { readMembership, syncingUsers } from "./membership.ts";

/** A round follows a write by this long, so that a burst of them makes one file. */
const AFTER_WRITE_MS = 2000;
/** The request that started the daemon goes first. */
const AFTER_START_MS = 300;
const EVERY_MS = 60_000;
/** A daemon that is told to leave holds the home's lock, for which a hook may be waiting. The next one sends the rest. */
const LAST_ROUND_MS = 1500;

interface Scheduled {
  device: Device;
  timer?: ReturnType<typeof setTimeout>;
}

/** Runs the rounds that nobody asks for, for each user of the home who has turned sync on. */
export class SyncSchedule {
  readonly #wiring: Wiring;
  readonly #users = new Map<string, Scheduled>();
  #clock: ReturnType<typeof setInterval> | undefined;
  #isRunning = false;

  constructor(wiring: Wiring) {
    this.#wiring = wiring;
  }

  /** A round is running or soon to run, so an idle daemon stays for it. */
  get busy(): boolean {
    return [...this.#users.values()].some(({ device, timer }) => device.busy || timer !== undefined);
  }

  start(): void {
    this.#isRunning = true;
    for (const user of syncingUsers(this.#wiring.home)) {
      this.deviceOf(user);
      this.#plan(user, AFTER_START_MS);
    }
  }

  isOn(user: string): boolean {
    return this.#users.has(user);
  }

  /** Undefined while the user's sync is off. */
  deviceOf(user: string): Device | undefined {
    const folder = this.#users.has(user) ? null : readMembership(this.#wiring.home, user).folder;
    if (folder !== null) {
      this.#users.set(user, { device: new Device(this.#wiring, user, folder) });
      this.#clock ??= setInterval(() => {
        for (const each of this.#users.keys()) this.#plan(each, 0);
      }, EVERY_MS).unref();
    }
    return this.#users.get(user)?.device;
  }

  /** Ends the user's rounds, so that their settings can change. */
  async release(user: string): Promise<void> {
    const scheduled = this.#users.get(user);
    clearTimeout(scheduled?.timer);
    await scheduled?.device.close();
    this.#users.delete(user);
  }

  changed(space: string): void {
    this.#plan(ownerOf(space), AFTER_WRITE_MS);
  }

  /** Fetches what other machines left, and returns at once. */
  sessionStarted(user: string): void {
    const scheduled = this.#users.get(user);
    if (scheduled && this.#isRunning) void this.#run(user, scheduled);
  }

  async stop(): Promise<void> {
    this.#isRunning = false;
    clearInterval(this.#clock);
    const due = [...this.#users.values()].filter(({ device, timer }) => device.busy || timer !== undefined);
    const rounds = Promise.allSettled(due.map(({ device }) => device.syncQuietly()));
    await Promise.race([rounds, wait(LAST_ROUND_MS, undefined, { ref: false })]);
    for (const user of [...this.#users.keys()]) await this.release(user);
  }

  #plan(user: string, delay: number): void {
    const scheduled = this.#users.get(user);
    if (scheduled && this.#isRunning) scheduled.timer ??= setTimeout(() => this.#run(user, scheduled), delay);
  }

  async #run(user: string, scheduled: Scheduled): Promise<void> {
    clearTimeout(scheduled.timer);
    scheduled.timer = undefined;
    if (scheduled.device.busy) return this.#plan(user, AFTER_WRITE_MS);
    await scheduled.device.syncQuietly().catch((error: unknown) => this.#wiring.notices.fault("sync", error));
  }
}
