import { keeperOf, spaceOf } from "../core/access/actor.ts";
import type { Engine } from "../core/engine.ts";
import { MemoryError, messageOf } from "../core/errors.ts";
import { DAY } from "../core/forgetting/strength.ts";
import { KEEPER } from "../core/model/caller.ts";
import { Queue } from "../core/queue.ts";
import type { Notices } from "../home/notices.ts";
import { deviceOf, numberOf, randomName, SyncFolder } from "./folder.ts";
import { Ledger, removeLedger } from "./ledger.ts";
import { noteChanges } from "./local.ts";
import { type Membership, readMembership, syncPath, writeMembership } from "./membership.ts";
import { type Rereading, receive } from "./receive.ts";
import type { Round } from "./round.ts";
import { send, writeFile } from "./send.ts";
import { type SyncStatus, statusIn } from "./status.ts";

export interface Wiring {
  readonly home: string;
  readonly engine: Engine;
  readonly notices: Notices;
  /** Changes when the store is made anew. */
  readonly epoch: string;
}

/** How many memories a round changed here, and in the folder. */
export interface Exchanged {
  received: number;
  sent: number;
}

/** A status must not hang with the folder. */
const GLANCE_MS = 2000;

/** One user of this home, as a device that takes part in a folder. Its rounds run one at a time. */
export class Device {
  readonly #wiring: Wiring;
  readonly #user: string;
  readonly #folder: SyncFolder;
  readonly #stop = new AbortController();
  readonly #queue = new Queue();
  #opened: Ledger | undefined;
  #rounds = 0;
  /** An upgrade, or another key, may open what did not open before. */
  #isFirstRound = true;

  constructor(wiring: Wiring, user: string, folder: string) {
    this.#wiring = wiring;
    this.#user = user;
    this.#folder = new SyncFolder(folder, this.#stop.signal);
  }

  get busy(): boolean {
    return this.#rounds > 0;
  }

  /** A round that somebody asked for. `verify` opens every file again. */
  sync({ verify = false } = {}): Promise<Exchanged> {
    return this.#inRound(true, (round) => this.#exchange(round, verify ? "all" : "problems"));
  }

  /** A round that nobody waits for. An unplugged disk is ordinary, so a failure becomes a notice only after a day. */
  async syncQuietly(): Promise<void> {
    const { notices } = this.#wiring;
    try {
      await this.#inRound(false, (round) => this.#exchange(round, this.#isFirstRound ? "problems" : "none"));
    } catch (error) {
      if (this.#stop.signal.aborted) return;
      const failure = this.#opened?.get("failure");
      if (failure?.told || (failure && Date.now() - (this.#ledger.get("synced_at") ?? 0) < DAY)) return;
      notices.add(messageOf(error));
      if (failure) this.#ledger.set("failure", { ...failure, told: true });
    }
  }

  /** Takes over the files of a device that will not sync again. */
  takeOver(device: string): Promise<Exchanged> {
    return this.#inRound(true, async (round) => {
      const { ledger } = round;
      await this.#exchange(round, "problems");
      const devices = ledger.get("devices") ?? {};
      const numbers = ledger.files().flatMap(({ name }) => (deviceOf(name) === device ? [numberOf(name)] : []));
      ledger.set("devices", { ...devices, [device]: { ...devices[device], left_after: Math.max(0, ...numbers) } });
      return this.#exchange(round, "none");
    });
  }

  /** Sends what is left, and tells the others to take over this device's files, as it will not clear them after a purge. */
  leave(): Promise<void> {
    return this.#inRound(true, async (round) => {
      await this.#exchange(round, "none");
      await writeFile(round, [], true);
    });
  }

  async status(): Promise<Omit<SyncStatus, "excluded">> {
    const membership = this.#membership;
    const keys = membership.keys.map(({ file }) => file);
    const failure = await this.#folder
      .devices(keys, GLANCE_MS)
      .then(() => this.#ledger.get("failure")?.message, messageOf);
    const { problems, ...status } = statusIn(this.#ledger, membership);
    return {
      folder: this.#folder.path,
      syncing: this.busy,
      ...status,
      problems: failure ? [failure, ...problems] : problems,
    };
  }

  /** Cuts short the round that is running. The next daemon goes on from there. */
  async close(): Promise<void> {
    this.#stop.abort(new MemoryError("unavailable", "Sync was interrupted. Run `memory sync` to go on."));
    await this.#queue.drained();
    this.#opened?.close();
    this.#opened = undefined;
  }

  get #membership(): Membership {
    return readMembership(this.#wiring.home, this.#user);
  }

  get #ledger(): Ledger {
    const path = syncPath(this.#wiring.home, this.#user, "ledger");
    try {
      this.#opened ??= new Ledger(path);
    } catch (error) {
      if (!isDamage(error)) throw error;
      removeLedger(path);
      this.#opened = new Ledger(path);
    }
    return this.#opened;
  }

  async #exchange(round: Round, rereading: Rereading): Promise<Exchanged> {
    const { epoch } = this.#wiring;
    let received = 0;
    // What arrives may join a project to one that is kept out, and then the folder is read again.
    do {
      await noteChanges(round, epoch);
      received += await receive(round, rereading);
    } while ((await noteChanges(round, epoch)).isNewBasis);
    this.#isFirstRound = false;
    this.#partFromCopy(round);
    const sent = await send(round);
    round.ledger.set("synced_at", Date.now());
    round.ledger.set("failure", null);
    return { received, sent };
  }

  /** A later file than this device wrote lies among its own, so its home was copied. It goes on under a new id. */
  #partFromCopy({ ledger, membership }: Round): void {
    const own = ledger.files().filter(({ name, merged }) => merged && deviceOf(name) === membership.devices[0]);
    const latest = Math.max(0, ...own.map(({ name }) => numberOf(name)));
    const written = ledger.get("written");
    if (written !== undefined && latest > written) {
      membership.devices.unshift(randomName("device"));
      writeMembership(this.#wiring.home, { ...this.#membership, devices: membership.devices });
    }
    if (latest > (written ?? -1)) ledger.set("written", latest);
  }

  #inRound<T>(thorough: boolean, work: (round: Round) => Promise<T>): Promise<T> {
    const { signal } = this.#stop;
    this.#rounds++;
    return this.#queue.run(async () => {
      try {
        signal.throwIfAborted();
        const caller = { ...KEEPER, client_id: "sync" };
        const context = this.#wiring.engine.contextOf(keeperOf(spaceOf(this.#user)), caller);
        const [membership, folder, ledger] = [this.#membership, this.#folder, this.#ledger];
        return await work({ context, membership, folder, ledger, thorough, signal });
      } catch (error) {
        signal.throwIfAborted();
        throw this.#failed(error);
      } finally {
        this.#rounds--;
      }
    });
  }

  /** The ledger is opened afresh, as what it holds in memory may be ahead of what it stored. */
  #failed(cause: unknown): MemoryError {
    const error = cause instanceof MemoryError ? cause : new MemoryError("storage", `Cannot sync: ${messageOf(cause)}`);
    this.#opened?.close();
    this.#opened = undefined;
    if (isDamage(cause)) removeLedger(syncPath(this.#wiring.home, this.#user, "ledger"));
    this.#ledger.set("failure", { told: false, ...this.#ledger.get("failure"), message: error.message });
    return error;
  }
}

function isDamage(error: unknown): boolean {
  return /malformed|not a database/.test(messageOf(error));
}
