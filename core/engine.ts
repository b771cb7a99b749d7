import { type Actor, authenticate } from "./access/actor.ts";
import { MemoryError } from "./errors.ts";
import type { Caller } from "./model/caller.ts";
import type { Context, InputOf, Operation, ResultOf, Runner } from "./operation.ts";
import { type Operations, operations } from "./operations.ts";
import type { Embedder } from "./ports/models.ts";
import type { Ports } from "./ports/ports.ts";
import type { VectorModel } from "./ports/store.ts";
import { placed } from "./projects/placed.ts";
import { Space } from "./space/space.ts";
import { onBehalfOf } from "./turns.ts";
import { validate } from "./validation.ts";

/** What a loaded space costs however empty it is, counted in memories. */
const SPACE_OVERHEAD = 200;

/** Runs operations: checks the input, settles who is asking, and hands over their space. */
export class Engine implements Runner {
  readonly ports: Ports;
  /** In order of last use. */
  readonly #spaces = new Map<string, Space>();
  readonly #background = new Set<Promise<unknown>>();

  constructor(ports: Ports) {
    this.ports = { ...ports, embedder: matching(ports.embedder, ports.vectorModel) };
  }

  call<Name extends keyof Operations>(
    name: Name,
    input: InputOf<Operations[Name]>,
    caller: Caller,
  ): Promise<ResultOf<Operations[Name]>> {
    return this.run(operations[name] as Operation, input, caller, {}) as Promise<ResultOf<Operations[Name]>>;
  }

  /** Runs any declared operation. `extra` joins its context, for those that need more than the engine has. */
  async run<Result, Extra extends object>(
    declared: Operation<Operation["input"], Result, Context & Extra>,
    input: unknown,
    caller: Caller,
    extra: Extra,
  ): Promise<Result> {
    const checked = checkInput(declared, input);
    const actor = await authenticate(caller, this.ports.directory);
    return onBehalfOf(actor.user, async () =>
      declared.run({ ...(await placed(this.contextOf(actor, caller))), ...extra }, checked),
    );
  }

  contextOf(actor: Actor, caller: Caller): Context {
    const { ports } = this;
    const now = caller.now ?? ports.clock.now();
    return {
      engine: this,
      ports,
      caller,
      actor,
      space: this.space(actor.space),
      now,
      timeZone: caller.time_zone ?? "UTC",
    };
  }

  space(name: string): Space {
    const space = this.#spaces.get(name) ?? new Space(name, this.ports);
    this.#spaces.delete(name);
    if (!space.isLoaded) this.#evict();
    this.#spaces.set(name, space);
    return space;
  }

  loadedSpaces(): Space[] {
    return [...this.#spaces.values()].filter((space) => space.isLoaded);
  }

  /** Lets work go on after the reply. `settled` waits for it, and its failure becomes a notice. */
  afterReply(action: string, work: Promise<unknown>): void {
    const task = work
      .catch((error: unknown) => this.ports.onFault(action, error))
      .finally(() => this.#background.delete(task));
    this.#background.add(task);
  }

  async settled(): Promise<void> {
    while (this.#background.size > 0) await Promise.all(this.#background);
  }

  /** Unloads the spaces used longest ago. Each stays the one door to its rows, and loads again when next used. */
  #evict(): void {
    let held = 0;
    const spaces = this.loadedSpaces();
    for (const space of spaces) held += space.size + SPACE_OVERHEAD;
    for (const space of spaces) {
      if (held <= this.ports.capacity) return;
      held -= space.size + SPACE_OVERHEAD;
      void space.unload();
    }
  }
}

function checkInput({ action, input: schema }: Pick<Operation, "action" | "input">, input: unknown): unknown {
  try {
    return validate(schema, input);
  } catch (error) {
    if (!(error instanceof MemoryError)) throw error;
    throw new MemoryError(error.code, `Cannot ${action}: ${error.message}`);
  }
}

/** Vectors of two models are never mixed, even when they are equally wide. */
function matching(embedder: Embedder, vectorModel: VectorModel): Embedder {
  if (embedder.model === vectorModel.model) return embedder;
  const message =
    `This store was indexed with the model ${vectorModel.model}, but ${embedder.model} is in use. ` +
    "Run `memory reindex` to move the store to it, or set MEMORY_MODEL_DIR as it was.";
  return { ...embedder, ...vectorModel, embed: () => Promise.reject(new MemoryError("mismatch", message)) };
}
