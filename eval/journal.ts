import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MemoryError, messageOf } from "../core/errors.ts";
import { sha256 } from "../core/hashes.ts";
import { readJson, replaceFile } from "../platform/disk.ts";
import { filledLines } from "../platform/lines.ts";
import type { Plan } from "./plan.ts";
import { questionsOf, type Suite } from "./suite.ts";
import type { Trial } from "./trial.ts";

interface Heading {
  plan: Plan;
  /** Of the plan and its questions. */
  fingerprint: string;
  started_at: string;
}

type Key = Pick<Trial, "id" | "repeat" | "arm">;

function keyOf({ id, repeat, arm }: Key): string {
  return `${arm} ${repeat} ${id}`;
}

/** What the run in a folder was started with, if there is one. */
export function headingIn(folder: string): Heading | undefined {
  return readJson<Heading>(join(folder, "run.json"));
}

/** A line that a crash cut short is passed over, so its trial is run again. */
function readTrials(path: string): Trial[] {
  const lines = existsSync(path) ? filledLines(readFileSync(path, "utf8")) : [];
  return lines.flatMap(({ text }) => {
    try {
      return [JSON.parse(text)];
    } catch {
      return [];
    }
  });
}

/** A run's trials, each on disk as soon as it has ended, so that an interrupted run loses at most one. */
export class Journal {
  readonly folder: string;
  readonly heading: Heading;
  readonly #path: string;
  readonly #trials: Map<string, Trial>;

  /** Reads what an earlier run of the same plan left in the folder, and writes nothing yet. */
  constructor(folder: string, plan: Plan, suite: Suite) {
    const fingerprint = sha256(
      JSON.stringify([plan, questionsOf(suite)], (_, value) => (value instanceof RegExp ? String(value) : value)),
    );
    const earlier = headingIn(folder);
    if (earlier && earlier.fingerprint !== fingerprint) {
      throw new MemoryError(
        "conflict",
        `Cannot resume in ${folder}: that run has other questions or settings. Repeat its command, or give a new folder to --out.`,
      );
    }
    this.folder = folder;
    this.heading = earlier ?? { plan, fingerprint, started_at: new Date().toISOString() };
    this.#path = join(folder, "trials.jsonl");
    this.#trials = new Map((earlier ? readTrials(this.#path) : []).map((trial) => [keyOf(trial), trial]));
  }

  get trials(): Trial[] {
    return [...this.#trials.values()];
  }

  begin(): void {
    if (headingIn(this.folder)) return;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      if (readdirSync(this.folder).length > 0) throw new Error("it holds other files");
      replaceFile(join(this.folder, "run.json"), JSON.stringify(this.heading));
    } catch (error) {
      throw new MemoryError(
        "refused",
        `Cannot keep the run in ${this.folder}: ${messageOf(error)}. Give a new folder to --out.`,
      );
    }
  }

  /** Undefined for a trial that was never run. */
  outcomeOf(key: Key): Trial["outcome"] | undefined {
    return this.#trials.get(keyOf(key))?.outcome;
  }

  add(trial: Trial): void {
    // The line break comes first, so that a line which was cut short cannot spoil this one.
    appendFileSync(this.#path, `\n${JSON.stringify(trial)}`, { mode: 0o600, flush: true });
    this.#trials.set(keyOf(trial), trial);
  }
}
