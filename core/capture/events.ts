/**
 * What happens in a session, in the same words for every agent client. An adapter turns its client's hook payloads and
 * history into these, and `distil` cuts each down to what may be kept.
 */

export interface SessionInfo {
  readonly id: string;
  /** The adapter's name. */
  readonly client: string;
  /** A script started it, and no person is in it. */
  readonly scripted?: boolean;
}

interface Happened {
  /** Milliseconds since the epoch. */
  readonly at: number;
  /** The client's id for it, if that stays the same when a forked session copies it. */
  readonly id?: string;
  readonly branch?: string | null;
}

/**
 * Something said, without the client's boilerplate. A `prompt` is the person's and starts a turn. A `plan` is the
 * model's. A `summary` is what compaction wrote.
 */
export interface Said extends Happened {
  readonly type: "prompt" | "reply" | "plan" | "summary";
  readonly text: string;
}

/** A call of any tool begins. It shows that the reply before it was not the turn's last. */
export interface Called extends Happened {
  readonly type: "call";
}

export interface Touched extends Happened {
  readonly type: "read" | "edit";
  /** Absolute, or relative to the project's root. */
  readonly path: string;
}

/** A shell command that ran. One that was refused or cancelled is no event. */
export interface Ran extends Happened {
  readonly type: "command";
  readonly command: string;
  readonly output: string;
  /** Undefined where the client does not say. The output is then judged. */
  readonly failed: boolean | undefined;
}

export interface Task {
  readonly id?: string;
  /** May be left out where `id` names a task that is known. */
  readonly text?: string;
  readonly done: boolean;
}

/** The model's own to-do list: the `whole` of it, or some changes to it. */
export interface Planned extends Happened {
  readonly type: "tasks";
  readonly tasks: readonly Task[];
  readonly whole: boolean;
}

/** The person went back, and these messages are no longer part of the conversation. An `interim` one led to a call. */
export interface Rewound extends Happened {
  readonly type: "rewind";
  readonly withdrawn: readonly (Said & { readonly interim?: boolean })[];
}

export type SessionEvent = Said | Called | Touched | Ran | Planned | Rewound;

/** `missing`: no such program. `usage`: it was called wrongly. `setup`: its surroundings are wrong. `code`: the work in hand is. */
export type ErrorSort = "missing" | "usage" | "setup" | "other" | "code";

/** A command as it is kept: short, scrubbed, and with one line of its output at most. */
export interface Outcome extends Happened {
  readonly type: "outcome";
  readonly command: string;
  readonly failed: boolean;
  readonly error?: { readonly sort: ErrorSort; readonly line: string };
}

export interface Committed extends Happened {
  readonly type: "commit";
  /** Its short hash and its subject. */
  readonly text: string;
}

/** An event that is scrubbed, and holds nothing that may not reach the disk. */
export type KeptEvent = Said | Called | Touched | Planned | Rewound | Outcome | Committed;

export function isSaid(event: SessionEvent | KeptEvent): event is Said {
  return "text" in event && event.type !== "commit";
}
