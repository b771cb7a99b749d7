import type { Sandbox } from "./sandbox.ts";

const PATIENCE_MS = 60_000;
/** A dialog ignores keys for a moment after it appears. */
const READING_MS = 1500;

/** A program on a pseudo-terminal in a sandbox, with a person to read and type. */
export class Terminal implements AsyncDisposable {
  readonly #child: Bun.Subprocess;
  #unread = "";

  constructor(sandbox: Sandbox, command: string[], env: Record<string, string>) {
    const decoder = new TextDecoder();
    this.#child = Bun.spawn(command, {
      cwd: sandbox.project,
      env: { ...sandbox.env, TERM: "xterm", ...env },
      terminal: {
        cols: 140,
        rows: 50,
        data: (_, bytes) => {
          this.#unread += decoder.decode(bytes, { stream: true });
        },
      },
    });
  }

  /** Waits until every text has been drawn since the last keys. Spaces do not count, as they are drawn by moving the cursor. */
  async read(...texts: string[]): Promise<void> {
    const squeezed = (text: string): string => Bun.stripANSI(text).replace(/\s/g, "");
    const deadline = Date.now() + PATIENCE_MS;
    while (!texts.every((text) => squeezed(this.#unread).includes(squeezed(text)))) {
      if (Date.now() > deadline)
        throw new Error(`Never saw ${texts.join(" and ")} in:\n${Bun.stripANSI(this.#unread)}`);
      await Bun.sleep(200);
    }
    await Bun.sleep(READING_MS);
  }

  /** With a pause after each, so that they do not pass for pasted text. */
  async type(...keys: string[]): Promise<void> {
    this.#unread = "";
    for (const key of keys) {
      this.#child.terminal?.write(key);
      await Bun.sleep(400);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.kill();
    await this.#child.exited;
    this.#child.terminal?.close();
  }
}
