import { appendFileSync, renameSync, rmSync, statSync } from "node:fs";
import { messageOf } from "../core/errors.ts";
import { readJson, replaceFile } from "../platform/disk.ts";
import { filesOf } from "./paths.ts";

const MOST_NOTICES = 10;
const LONGEST_LOG = 1_000_000;

/** What went wrong while nobody was looking. Each is logged, and kept across restarts until it has been shown once. */
export class Notices {
  readonly #files: ReturnType<typeof filesOf>;
  #pending: string[];

  constructor(home: string) {
    this.#files = filesOf(home);
    this.#pending = readJson<string[]>(this.#files.notices) ?? [];
  }

  add(notice: string): void {
    this.log(notice);
    if (this.#pending.includes(notice)) return;
    this.#pending = [...this.#pending, notice].slice(-MOST_NOTICES);
    whereWritable(() => replaceFile(this.#files.notices, JSON.stringify(this.#pending)));
  }

  fault(action: string, error: unknown): void {
    this.add(`Could not ${action}: ${messageOf(error)}`);
  }

  take(): string[] {
    const taken = this.#pending;
    this.#pending = [];
    if (taken.length > 0) whereWritable(() => rmSync(this.#files.notices, { force: true }));
    return taken;
  }

  /** Never give it a memory's text. */
  log(line: string): void {
    const { log } = this.#files;
    whereWritable(() => {
      if ((statSync(log, { throwIfNoEntry: false })?.size ?? 0) > LONGEST_LOG) renameSync(log, `${log}.old`);
      appendFileSync(log, `${new Date().toISOString()} ${line}\n`, { mode: 0o600 });
    });
  }
}

/** The fault being reported may be a full disk. The notice is then still shown by this process. */
function whereWritable(write: () => void): void {
  try {
    write();
  } catch {
    return;
  }
}
